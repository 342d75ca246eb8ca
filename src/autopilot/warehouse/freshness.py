"""Tells whether the warehouse was built from the plane and the project as they are now. Every query asks."""

import hashlib
from contextlib import suppress
from pathlib import Path

from autopilot.plane.location import TABLES, table_files
from autopilot.warehouse.project import Project
from autopilot.warehouse.store import Commit, Warehouse


def fresh_commit(warehouse: Warehouse, project: Project) -> Commit | None:
    commit = warehouse.latest()
    is_fresh = commit and (commit["project"], commit["plane"]) == (project.digest, listing_digest(warehouse.plane))
    return commit if is_fresh else None


def listing_digest(plane: Path) -> str:
    digest = hashlib.sha256()
    for table in TABLES:
        for path in table_files(plane, table):
            with suppress(FileNotFoundError):  # an ingest has just replaced it
                status = path.stat()
                digest.update(repr((table, path.parent.name, path.name, status.st_size, status.st_mtime_ns)).encode())
    return digest.hexdigest()
