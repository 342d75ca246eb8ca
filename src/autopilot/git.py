"""Asks git, and copies a tree out of it."""

import os
import subprocess
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from autopilot.errors import InputError
from autopilot.text import one_line

# A git hook sets these, and they would turn a command meant for a copy on the user's own repository.
_LOCATIONS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")


def git(folder: Path, *arguments: str, environment: Mapping[str, str] | None = None) -> bytes:
    done = subprocess.run(["git", "-C", folder, *arguments], capture_output=True, env=environment, check=False)
    if done.returncode:
        command = next(word for word in arguments if not word.startswith("-"))
        raise InputError(f"git {command}: {one_line(done.stderr.decode(errors='replace'), 300)}")
    return done.stdout


def outside_any_hook() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in _LOCATIONS}


def export(repository: Path, tree: str, folder: Path, index: Path | None = None) -> None:
    """Writes a tree's files to a folder. No checked-out file has a say, so a branch's .gitattributes alters none.

    `git archive` would leave out what is marked export-ignore, which is often the tests.
    """
    with TemporaryDirectory() as spare:
        places = {"GIT_WORK_TREE": str(folder), "GIT_INDEX_FILE": str(index or Path(spare, "index"))}
        git(repository, "read-tree", tree, environment=outside_any_hook() | places)
        git(repository, "checkout-index", "--all", "--index", environment=outside_any_hook() | places)
