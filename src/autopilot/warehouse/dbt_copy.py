"""Runs dbt on a temporary copy of the project, in its own process: it is slow to import, and takes over signals."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from autopilot.cache import cache_folder
from autopilot.errors import InputError
from autopilot.warehouse.project import Project
from autopilot.warehouse.scratch import scratch_folder
from autopilot.warehouse.team import TEAM


@dataclass(frozen=True)
class DbtCopy:
    project: Project
    folder: Path

    @property
    def target(self) -> Path:
        return self.folder / "target"

    def run(self, arguments: Sequence[str], environment: Mapping[str, str], engine: str = "duckdb") -> None:
        """The copy is also the plane, an empty one, unless the environment names another."""
        names = [Path(name).stem for name in self.project.files if name.startswith(TEAM) and name.endswith(".sql")]
        command = [sys.executable, "-P", "-m", "autopilot.warehouse.dbt_process", *arguments, f"--target={engine}"]
        command += ["--vars", json.dumps({"autopilot_models": names})]
        # dbt's own variables, set for another project, must not steer this one. A team's model may ask for one.
        asked = self.project.variables
        inherited = {name: value for name, value in os.environ.items() if name in asked or not name.startswith("DBT_")}
        environment = (
            inherited | dict.fromkeys(["AUTOPILOT_DATA", "AUTOPILOT_WRAPPED"], str(self.folder)) | {**environment}
        )
        # dbt ends when its input does, and the system closes that pipe however this process dies.
        reading, writing = os.pipe()
        with self._last_parse(engine), os.fdopen(reading) as lifeline, os.fdopen(writing, "w"):
            done = subprocess.run(
                command, env=environment, cwd=self.folder, stdin=lifeline, stdout=subprocess.PIPE, text=True
            )
        if done.returncode:
            cause = done.stdout.strip() or f"dbt ended with status {done.returncode}"
            raise failure(self.project.explained(cause.replace(str(self.folder), ".")))

    @contextmanager
    def _last_parse(self, engine: str) -> Iterator[None]:
        """Lend dbt this machine's last parse of the project, so that it reads only the files that differ."""
        kept = Path(os.environ.get("AUTOPILOT_PARSE_CACHE") or cache_folder() / f"parse-{engine}.msgpack")
        parsed, staged = self.target / "partial_parse.msgpack", kept.with_name(f".{self.folder.name}")
        with suppress(OSError):
            shutil.copy(kept, parsed)
        yield
        with suppress(OSError):
            kept.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(parsed, staged)
            staged.replace(kept)


@contextmanager
def dbt_copy(project: Project) -> Iterator[DbtCopy]:
    with scratch_folder("autopilot-dbt-") as folder:
        copy = DbtCopy(project, folder)
        for name, content in project.files.items():
            path = copy.folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        copy.target.mkdir()
        yield copy


def failure(cause: str) -> InputError:
    return InputError(f"the build failed, and the last good tables stand: {cause}")
