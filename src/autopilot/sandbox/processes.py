"""Starts a program with no shell, and sees to it that neither it nor its folder outlives Autopilot."""

import json
import os
import re
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import IO

from autopilot.sandbox import confine, guard
from autopilot.sandbox.installs import toolchain_homes

# How a machine reaches the network.
NETWORK_VARIABLES = (
    *("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "all_proxy", "no_proxy"),
    *("SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"),
)
SCRATCH_PREFIX = "autopilot-run-"
_PYTHON = (sys.executable, "-I", "-S")
# Go leaves its modules read-only.
_REMOVE_AT_END_OF_INPUT = 'read -r _; rm -rf "$0" || { chmod -R u+rwx "$0"; rm -rf "$0"; }'


@dataclass(frozen=True)
class Scratch:
    path: Path
    hold: int  # the folder stays while any process has this open


@dataclass(frozen=True)
class Access:
    """All that a confined program may reach."""

    read: tuple[Path, ...]
    write: tuple[Path, ...]
    listed: tuple[Path, ...]  # folders of which it may read only a part. It must list them to import from them


@contextmanager
def scratch(prefix: str = SCRATCH_PREFIX) -> Iterator[Scratch]:
    """A temporary folder. Another process removes it, so that not even `kill -9` leaves it behind."""
    folder = Path(tempfile.mkdtemp(prefix=prefix)).resolve()
    remover = ["/bin/sh", "-c", _REMOVE_AT_END_OF_INPUT, str(folder)]
    quiet = subprocess.DEVNULL
    with subprocess.Popen(
        remover, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, env={"PATH": os.defpath}, start_new_session=True
    ) as process:
        assert process.stdin
        yield Scratch(folder, process.stdin.fileno())


def clean_environment(home: Path, passed_on: Iterable[str] = ()) -> dict[str, str]:
    given = {"PATH": os.environ.get("PATH", os.defpath), "HOME": str(home), "TMPDIR": str(home), "LANG": "C.UTF-8"}
    return given | toolchain_homes() | {name: os.environ[name] for name in passed_on if name in os.environ}


def filled(word: str, values: Mapping[str, str]) -> str:
    """Replace each `{name}`, in one pass, so that a value which holds a placeholder stays as it is."""
    return re.sub(r"\{(\w+)\}", lambda found: values.get(found[1], found[0]), word)


@cache
def why_unconfinable() -> str | None:
    """It is found by trying, as a container's own filter can refuse what the kernel offers."""
    if sys.platform not in ("linux", "darwin"):
        return f"there is no sandbox for {sys.platform}"
    with tempfile.TemporaryDirectory() as folder:
        command = _confined(["/bin/sh", "-c", ":"], Access((Path("/"),), (), ()), Path(folder, "rules"))
        tried = subprocess.run(command, capture_output=True, text=True, check=False)
    return (tried.stderr.strip() or "it failed").splitlines()[-1] if tried.returncode else None


def _confined(command: list[str], access: Access, rules: Path) -> list[str]:
    paths = {"read": access.read, "write": access.write, "list": access.listed}
    libraries = [folder for folder in sys.path if Path(folder).is_absolute()]
    rules.write_text(json.dumps(paths | {"libraries": libraries}, default=str))
    return [*_PYTHON, confine.__file__, str(rules), *command]


@contextmanager
def guarded(
    command: list[str],
    environment: Mapping[str, str],
    cwd: Path,
    access: Access | None,
    within: Scratch,
    *,
    stdin: IO[bytes] | int = subprocess.DEVNULL,
    stdout: IO[bytes] | int = subprocess.PIPE,
    stderr: IO[bytes] | None = None,
) -> Iterator[subprocess.Popen[bytes]]:
    """Nothing that the command starts outlives the block. With no `access` it is not confined."""
    theirs, ours = os.pipe()
    with (
        open(theirs, "rb"),  # noqa: PTH123
        open(ours, "wb") as lifeline,  # noqa: PTH123
        tempfile.NamedTemporaryFile(dir=within.path) as rules,
        subprocess.Popen(
            [
                *_PYTHON,
                guard.__file__,
                str(theirs),
                *(_confined(command, access, Path(rules.name)) if access else command),
            ],
            stdin=stdin,
            stdout=stdout,
            stderr=stderr,
            cwd=cwd,
            env=environment,
            pass_fds=[theirs, within.hold],
            start_new_session=True,
        ) as process,
    ):
        try:
            yield process
        finally:
            lifeline.close()
            with suppress(subprocess.TimeoutExpired):
                process.wait(guard.GRACE_SECONDS + 2)
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
