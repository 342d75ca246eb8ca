"""Temporary folders that a killed process cannot leave for good: the next one of their kind removes them.

A folder is locked while it is in use, and the system lifts that lock however its process dies.
"""

import fcntl
import os
import re
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import gettempdir


@contextmanager
def scratch_folder(prefix: str, parent: Path | None = None) -> Iterator[Path]:
    parent = (parent or Path(gettempdir())).resolve()
    for left in abandoned(prefix, parent):
        shutil.rmtree(left, ignore_errors=True)
    while True:
        folder = parent / f"{prefix}{uuid.uuid4().hex[:8]}"
        folder.mkdir(mode=0o700)
        with _claimed(folder) as is_ours:
            if is_ours is False:  # another process found it before it was locked
                continue
            try:
                yield folder
            finally:
                shutil.rmtree(folder, ignore_errors=True)
            return


def abandoned(prefix: str, parent: Path) -> Iterator[Path]:
    """This user's scratch folders whose process has gone. Each is locked while the caller deals with it."""
    for folder in list(parent.glob(f"{prefix}*")):
        with suppress(OSError):
            if re.fullmatch(r"[a-z0-9_]{8}", folder.name.removeprefix(prefix)) and folder.lstat().st_uid == os.getuid():
                with _claimed(folder) as is_ours:
                    if is_ours:
                        yield folder


@contextmanager
def _claimed(folder: Path) -> Iterator[bool | None]:
    """Whether this process now holds the folder; none on a file system that has no locks."""
    try:
        descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    except FileNotFoundError:
        yield False
        return
    try:
        is_ours: bool | None
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            is_ours = folder.exists()
        except OSError as error:
            is_ours = False if isinstance(error, BlockingIOError) else None
        yield is_ours
    finally:
        os.close(descriptor)
