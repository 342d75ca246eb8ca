"""A warehouse on disk: tables of Parquet files that never change, and commits that say which of them are current."""

import fcntl
import hashlib
import json
import os
import re
import shutil
from pathlib import Path
from typing import TypedDict

from autopilot.cache import cache_folder

FORMAT = 5
PRIVATE = "private"  # a file that keeps a throwaway plane's warehouse inside that plane


class Segment(TypedDict):
    """The rows of some runs. They hide those runs' rows in the segments before."""

    runs: int
    tables: dict[str, str]  # each by_run model, and the build that wrote it; less those that a later segment has whole


class Inputs(TypedDict):
    """A digest of each thing that a build reads."""

    plane: str
    marks: str  # which only the models that are written whole read
    rules: str
    project: str


class Commit(TypedDict):
    format: int
    id: str
    engine: str
    inputs: Inputs
    models: dict[str, str]  # the digest of each by_run model
    recomputed_runs: int
    segments: list[Segment]
    whole: list[str]


class Warehouse:
    def __init__(self, plane: Path) -> None:
        self.plane = plane
        self.root = _root(plane)
        self.tables = self.root / "tables"
        self.commits = self.root / "commits"

    def folder(self, build_id: str, model: str) -> Path:
        return self.tables / f"{build_id}.{model}"

    def folders(self, commit: Commit) -> set[Path]:
        by_run = {self.folder(id_, model) for segment in commit["segments"] for model, id_ in segment["tables"].items()}
        return by_run | {self.folder(commit["id"], model) for model in commit["whole"]}

    def latest(self) -> Commit | None:
        """The newest commit, if this release can read it and its tables are all there."""
        commit = next(filter(None, map(_read, sorted(self.commits.glob("[0-9]*"), reverse=True))), None)
        is_whole = commit and all(folder.parent == self.tables and folder.is_dir() for folder in self.folders(commit))
        return commit if is_whole else None

    def publish(self, commit: Commit) -> None:
        staged = self.commits / f"_{commit['id']}"
        staged.mkdir()
        (staged / "part-0.txt").write_text(json.dumps(commit))
        staged.rename(self.commits / commit["id"])

    def hold(self, commit: Commit) -> int | None:
        """A descriptor that keeps a commit's tables on disk until it is closed; none if they were just swept away."""
        folder = self.commits / commit["id"]
        try:
            descriptor = os.open(folder, os.O_RDONLY)
        except FileNotFoundError:
            return None
        fcntl.flock(descriptor, fcntl.LOCK_SH)
        if folder.exists():
            return descriptor
        os.close(descriptor)
        return None

    def sweep(self) -> None:
        """Delete what neither the latest commit nor a reader needs. The caller holds the warehouse's lock."""
        latest = self.latest()
        needed: set[Path] = set()
        for folder in self.commits.iterdir():
            commit = _read(folder)
            if not (latest and commit):
                shutil.rmtree(folder)
            elif commit == latest or not _remove_unless_held(folder):
                needed |= self.folders(commit)
        for folder in set(self.tables.iterdir()) - needed:
            shutil.rmtree(folder)


def _root(plane: Path) -> Path:
    inside = plane / "_warehouse"
    if (named := os.environ.get("AUTOPILOT_WAREHOUSE")) and not (inside / PRIVATE).exists():
        return Path(named).expanduser().resolve()
    if not plane.exists() or os.access(plane, os.W_OK):
        return inside
    return cache_folder() / hashlib.sha256(os.fsencode(plane)).hexdigest()[:16]


def _read(folder: Path) -> Commit | None:
    try:
        commit: Commit = json.loads(b"".join(map(Path.read_bytes, folder.glob("part-*.txt"))))
    except (FileNotFoundError, ValueError):
        return None
    is_ours = commit.get("format") == FORMAT and commit["id"] == folder.name and re.fullmatch(r"\d+-\w+", folder.name)
    return commit if is_ours else None


def _remove_unless_held(folder: Path) -> bool:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        shutil.rmtree(folder)
    except BlockingIOError:
        return False
    finally:
        os.close(descriptor)
    return True
