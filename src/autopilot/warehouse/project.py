"""What a build's SQL is made from: the dbt project, and a team's folder of models."""

import hashlib
import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from autopilot.errors import InputError
from autopilot.facts import reader_digest
from autopilot.plane.location import ALL_TABLES
from autopilot.warehouse.team import TEAM, as_models, blamed, variables_read

_PACKAGE = Path(__file__).resolve().parents[1]
# An editable install holds a stale copy of the dbt project, so a checkout comes first.
PROJECT = _PACKAGE.parents[1] if _PACKAGE.parent.name == "src" else _PACKAGE / "dbt_project"

# These run every model while they compile, which only a test of the project is worth.
_FOR_PLAIN_DBT = ("models/gold/cheats/", "seeds/cheats/")


@dataclass(frozen=True)
class Project:
    models: Path | None = None
    root: Path = PROJECT

    @classmethod
    def named(cls) -> "Project":
        """With the team's models that the user named."""
        named = os.environ.get("AUTOPILOT_MODELS")
        if named and not Path(named).expanduser().is_dir():
            raise InputError(f"{named}: no folder of models there. Check --models and $AUTOPILOT_MODELS.")
        return cls(Path(named).expanduser().resolve() if named else None)

    @cached_property
    def files(self) -> dict[str, bytes]:
        """Every file, by its place in dbt's copy. They are read once, so that an edit cannot split a build."""
        files = {name: (self.root / name).read_bytes() for name in ("dbt_project.yml", "profiles.yml")}
        for folder in ("macros", "models", "seeds"):
            files |= _read(self.root / folder, f"{folder}/", ".py")
        files = {name: content for name, content in files.items() if not name.startswith(_FOR_PLAIN_DBT)}
        if self.models:
            taken = {*our_models(self.root), *ALL_TABLES, "last_run_files"}
            files |= as_models(self.models, _read(self.models, TEAM), taken)
        return files

    @cached_property
    def variables(self) -> dict[str, str | None]:
        """What the team's models may read from the environment."""
        return variables_read(self.files)

    @cached_property
    def digest(self) -> str:
        digest = hashlib.sha256(ascii([self.variables, reader_digest()]).encode())
        for name, content in self.files.items():
            digest.update(os.fsencode(f"{name} {len(content)}\n") + content)
        return digest.hexdigest()[:32]

    def explained(self, cause: str) -> str:
        """An error in dbt's copy, with a team's file named where the team keeps it."""
        return blamed(cause, self.files).replace(TEAM, f"{self.models}/") if self.models else cause


def our_models(root: Path = PROJECT) -> set[str]:
    return {
        path.stem
        for path in [*root.glob("models/**/*.sql"), *root.glob("models/**/*.py"), *root.glob("seeds/**/*.csv")]
    }


def _read(folder: Path, place: str, *endings: str) -> dict[str, bytes]:
    found = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*.*") if not path.is_dir()}
    return {
        place + name: found[name].read_bytes()
        for name in sorted(found)
        if name.lower().endswith((".sql", ".yml", ".yaml", ".md", ".csv", *endings)) and "/." not in f"/{name}"
    }
