"""Tells someone who is kept waiting how far the work has come."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

Progress = Callable[[str, int, int], None]  # what is being done, how much of it is, and how much there is

_PATIENCE = 2.0
_EVERY = {True: 0.1, False: 15.0}  # seconds between reports, at a terminal and in a log


def quiet(doing: str, done: int, total: int) -> None:
    pass


@contextmanager
def shown_progress() -> Iterator[Progress]:
    """On standard error: a line that is redrawn and then wiped at a terminal, and otherwise a new line now and then."""
    at_terminal, started = sys.stderr.isatty(), time.monotonic()
    due = first = started + max(_PATIENCE, _EVERY[at_terminal])

    def show(doing: str, done: int, total: int) -> None:
        nonlocal due
        if (now := time.monotonic()) >= due:
            due = now + _EVERY[at_terminal]
            line = f"{doing}: {done / max(total, 1):.0%} after {now - started:.0f} s"
            print(f"\r{line}\x1b[K" if at_terminal else f"{line}\n", end="", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        if at_terminal and due != first:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
