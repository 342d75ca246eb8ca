"""One process at a time changes a plane or builds from it."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Hold a folder's lock, waiting for it if need be. A read-only folder cannot be changed, and needs none."""
    if not os.access(folder, os.W_OK):
        yield
        return
    lock = FileLock(folder / ".lock", thread_local=False)
    try:
        lock.acquire(timeout=2)
    except Timeout:
        print(f"Waiting for another ingest or build of {folder}", file=sys.stderr)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
