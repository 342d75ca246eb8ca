"""Starts a user's program, for the gateway and for trials: with no shell, a clean environment, and a certain end."""

import os
import re
import signal
import subprocess
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from autopilot import guard


def clean_environment(home: Path, passed_on: Iterable[str] = ()) -> dict[str, str]:
    given = {"PATH": os.environ.get("PATH", os.defpath), "HOME": str(home), "TMPDIR": str(home), "LANG": "C.UTF-8"}
    return given | {name: os.environ[name] for name in passed_on if name in os.environ}


def filled(word: str, values: Mapping[str, str]) -> str:
    """Replace each `{name}`, in one pass, so that a value which holds a placeholder stays as it is."""
    return re.sub(r"\{(\w+)\}", lambda found: values.get(found[1], found[0]), word)


@contextmanager
def guarded(
    command: list[str],
    environment: Mapping[str, str],
    cwd: Path,
    *,
    stdin: IO[bytes] | int = subprocess.DEVNULL,
    stdout: IO[bytes] | int = subprocess.PIPE,
    stderr: IO[bytes] | None = None,
    keep_folder: bool = False,
) -> Iterator[subprocess.Popen[bytes]]:
    """Nothing that the command starts outlives the block.

    The parent of `cwd` must be a temporary folder. It is removed if this process dies, and also if the command has to
    be ended, unless `keep_folder` is set.
    """
    theirs, ours = os.pipe()
    with open(theirs, "rb"), open(ours, "wb") as lifeline:  # noqa: PTH123
        process = subprocess.Popen(
            [sys.executable, "-I", "-S", guard.__file__, str(theirs), str(cwd.parent), *command],
            stdin=stdin,
            stdout=stdout,
            stderr=stderr,
            cwd=cwd,
            env=environment,
            pass_fds=[theirs],
            start_new_session=True,
        )
        with process:
            try:
                yield process
            finally:
                lifeline.write(b"k" * keep_folder)
                lifeline.close()
                with suppress(subprocess.TimeoutExpired):
                    process.wait(guard.GRACE_SECONDS + 2)
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(process.pid, signal.SIGKILL)
