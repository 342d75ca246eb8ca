"""Follows a running program to its end, and lists what it left."""

import os
import selectors
import subprocess
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from pathlib import Path
from typing import IO, Literal


def watch(
    process: subprocess.Popen[bytes],
    deadline: float,
    most_bytes: int,
    is_stopped: Callable[[], bool],
    *,
    files: Sequence[IO[bytes]] = (),
    hear: Callable[[bytes], object] = bytes,
) -> Literal["time", "output"] | None:
    """Waits until it exits or is stopped, or returns the limit that it passed.

    It prints to `files`, or to a pipe that `hear` is fed from. The pipe's end is not waited for, as a stray child can
    hold it open.
    """
    heard = 0
    with selectors.DefaultSelector() as selector:
        if process.stdout:
            selector.register(process.stdout, selectors.EVENT_READ)
        while not is_stopped():
            has_exited, chunk = process.poll() is not None, b""
            for key, _ in selector.select(0 if has_exited else 0.02):
                if chunk := os.read(key.fd, 1 << 20):
                    hear(chunk)
                else:
                    selector.unregister(key.fileobj)
            heard += len(chunk)
            if heard + sum(os.fstat(file.fileno()).st_size for file in files) > most_bytes:
                return "output"
            if has_exited and not chunk:
                break
            if time.monotonic() >= deadline and (chunk or process.poll() is None):
                return "time"
    return None


def files_in(folder: Path, skipped: Collection[str] = ()) -> Iterator[str]:
    """Their paths within it. A link is listed and not followed, and no folder with a `skipped` name is entered."""
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name not in skipped]
        links = [name for name in folders if Path(parent, name).is_symlink()]
        yield from (os.path.relpath(Path(parent, name), folder) for name in names + links)
