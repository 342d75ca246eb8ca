"""Tells, without dbt, whether the warehouse was built from the plane and the rules as they are now."""

import hashlib
from pathlib import Path

from autopilot.plane.location import TABLES, table_files
from autopilot.warehouse.store import Commit, Warehouse

_PACKAGE = Path(__file__).resolve().parents[1]
_CHECKOUT = _PACKAGE.parents[1]
# An editable install holds a stale copy of the dbt project, so a checkout comes first.
PROJECT = _CHECKOUT if _PACKAGE.parent.name == "src" else _PACKAGE / "dbt_project"


def inputs_digest(plane: Path, project: Path = PROJECT) -> str:
    digest = hashlib.sha256()
    for table in TABLES:
        for path in table_files(plane, table):
            try:
                status = path.stat()
            except FileNotFoundError:  # an ingest has just replaced it
                continue
            digest.update(repr((table, path.parent.name, path.name, status.st_size, status.st_mtime_ns)).encode())
    rules = [*project.glob("macros/*/*.sql"), *project.glob("models/**/*.sql"), *project.glob("seeds/*.csv")]
    for path in [project / "dbt_project.yml", *sorted(rules), *sorted(plane.glob("rules.y*ml"))]:
        digest.update(path.read_bytes())
    return digest.hexdigest()


def stamp(warehouse: Warehouse, commit: Commit, digest: str) -> None:
    _stamp_path(warehouse, commit).write_text(digest)


def fresh_commit(warehouse: Warehouse) -> Commit | None:
    commit = warehouse.latest()
    try:
        return (
            commit if commit and _stamp_path(warehouse, commit).read_text() == inputs_digest(warehouse.plane) else None
        )
    except FileNotFoundError:
        return None


def _stamp_path(warehouse: Warehouse, commit: Commit) -> Path:
    return warehouse.commits / commit["id"] / "inputs"
