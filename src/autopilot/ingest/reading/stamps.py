"""Finds the files to read, and tells without opening them whether they have changed."""

import glob
import os
import stat
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path

from autopilot.errors import InputError
from autopilot.plane.location import ALL_TABLES

_NEVER_LOGS = {".git", "node_modules", "__pycache__", ".venv"}
# Naming the file that describes an export or a trial means its traces too.
_DESCRIBES = {"index.json": ("trials",), "result.json": ("agent", "steps")}


def stamp(status: os.stat_result) -> str:
    # The change time catches a file that was replaced by one of the same size and modification time.
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"


@lru_cache(maxsize=4096)  # cleared when an ingest starts
def matches(pattern: str) -> tuple[list[str], str]:
    """The files that match a glob pattern (the folders, if it ends in `/`), and a text that changes when they do."""
    found = {}
    for path in sorted(glob.glob(pattern)):  # noqa: PTH207 (the pattern is absolute)
        try:
            status = Path(path).stat()
        except OSError:
            continue
        if stat.S_ISREG(status.st_mode):
            found[path] = stamp(status)
        elif pattern.endswith("/"):
            found[path] = "folder"
    return list(found), " ".join(found.values())


def roots(paths: Iterable[str | os.PathLike[str]]) -> list[Path]:
    """The named paths, less those that lie inside another."""
    named = set()
    for given in paths:
        path = Path(given).expanduser().resolve()
        if not path.exists():
            raise InputError(f"{os.fspath(given)}: no such file or folder.")
        if not path.is_dir() and not path.is_file():
            raise InputError(f"{os.fspath(given)} is a pipe or a device. Save the log to a file, and name that.")
        named.add(path)
        named.update(filter(Path.is_dir, map(path.with_name, _DESCRIBES.get(path.name, ()))))
    return sorted(path for path in named if named.isdisjoint(path.parents))


def walk(tops: list[Path], plane: Path) -> Iterator[tuple[str, os.stat_result | OSError]]:
    """Each file under some paths, with its status or what kept it from being seen. Links are followed, once."""
    inside = tuple(f"{top}{os.sep}" for top in tops)
    seen = {str(top) for top in tops}
    left_out = {str(plane / name) for name in (*ALL_TABLES, "_ingest", "_warehouse", ".lock")}
    if plane not in tops:
        left_out.add(str(plane))
    pending = [str(top) for top in reversed(tops)]
    while pending:
        path = pending.pop()
        if path in left_out:
            continue
        try:
            status = os.lstat(path)
            if stat.S_ISLNK(status.st_mode):
                target = os.path.realpath(path)
                if target in seen or target.startswith(inside):
                    continue
                status = os.stat(path)  # noqa: PTH116 (a Path for each of many files is slow)
                if stat.S_ISDIR(status.st_mode):
                    if any(top.startswith(f"{target.rstrip(os.sep)}{os.sep}") for top in inside):
                        continue  # it leads back up
                    inside += (f"{target}{os.sep}",)
                seen.add(target)
            if stat.S_ISDIR(status.st_mode):
                names = sorted(set(os.listdir(path)) - _NEVER_LOGS, reverse=True)  # noqa: PTH208
                pending += [f"{path}{os.sep}{name}" for name in names]
            elif stat.S_ISREG(status.st_mode):
                yield path, status
        except OSError as error:
            yield path, error
