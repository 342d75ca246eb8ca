"""Tells whether the warehouse was built from the plane, its rules and the project as they are now. Every query asks."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from autopilot.plane.location import MARKS, TABLES, table_files
from autopilot.plane.rules import rule_files
from autopilot.warehouse.project import Project
from autopilot.warehouse.store import Commit, Warehouse


def fresh_commit(warehouse: Warehouse, project: Project, *, with_marks: bool = True) -> Commit | None:
    commit = warehouse.latest()
    if not commit or (commit["project"], commit["rules"]) != (project.digest, rules_digest(warehouse.plane)):
        return None
    if with_marks and commit["marks"] != marks_digest(warehouse.plane):
        return None
    return commit if commit["plane"] == listing_digest(warehouse.plane) else None


def rules_digest(plane: Path) -> str:
    return hashlib.sha256(repr([(path.name, path.read_bytes()) for path in rule_files(plane)]).encode()).hexdigest()


def marks_digest(plane: Path) -> str:
    return listing_digest(plane, [MARKS])


def listing_digest(plane: Path, tables: Sequence[str] = TABLES) -> str:
    digest = hashlib.sha256()
    for table in tables:
        for path in table_files(plane, table):
            with suppress(FileNotFoundError):  # an ingest has just replaced it
                status = path.stat()
                digest.update(repr((table, path.parent.name, path.name, status.st_size, status.st_mtime_ns)).encode())
    return digest.hexdigest()
