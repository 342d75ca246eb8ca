"""A warehouse on disk: tables of Parquet files that never change, and commits that say which of them are current."""

import fcntl
import hashlib
import json
import os
import shutil
from pathlib import Path
from typing import TypedDict

FORMAT = 1
PRIVATE = "private"  # a file that keeps a throwaway plane's warehouse inside that plane


class Segment(TypedDict):
    id: str
    runs: int


class Commit(TypedDict):
    """What macros/warehouse/commit.sql writes."""

    format: int
    id: str
    recomputed_runs: int
    segments: list[Segment]
    by_run: list[str]
    whole: dict[str, str]


class Warehouse:
    def __init__(self, plane: Path) -> None:
        self.plane = plane
        self.root = _root(plane)
        self.tables = self.root / "tables"
        self.commits = self.root / "commits"

    def folder(self, build_id: str, model: str) -> Path:
        return self.tables / f"{build_id}.{model}"

    def folders(self, commit: Commit) -> set[Path]:
        by_run = {self.folder(segment["id"], model) for segment in commit["segments"] for model in commit["by_run"]}
        return by_run | {self.folder(build_id, model) for model, build_id in commit["whole"].items()}

    def latest(self) -> Commit | None:
        """The newest commit, if this release can read it and its tables are all there."""
        commit = next(filter(None, map(_read, sorted(self.commits.glob("[0-9]*"), reverse=True))), None)
        return commit if commit and all(map(Path.is_dir, self.folders(commit))) else None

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
            if not (latest and commit) or not folder.name[0].isdigit():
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
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return cache / "autopilot" / hashlib.sha256(os.fsencode(plane)).hexdigest()[:16]


def _read(folder: Path) -> Commit | None:
    try:
        commit: Commit = json.loads(b"".join(map(Path.read_bytes, folder.glob("part-*.txt"))))
    except (FileNotFoundError, ValueError):
        return None
    return commit if commit.get("format") == FORMAT else None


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
