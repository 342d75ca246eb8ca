"""Starts the operator's runtime for one session, and reads what it prints until it ends or must be ended."""

import json
import os
import selectors
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from autopilot.errors import InputError
from autopilot.gateway.toolbox import Ending, Toolbox
from autopilot.preflight.documents import MIB, parse_json
from autopilot.preflight.fields import Count, Lenient, Name, Text, validate
from autopilot.preflight.suite import Runtime, Suite
from autopilot.sandbox.processes import Access, clean_environment, filled, guarded, scratch
from autopilot.sandbox.reach import Withheld, fixed_values, reach_of
from autopilot.text import printable

PROTOCOL_VERSION = 1
MAX_OUTPUT_BYTES = 16 * MIB
MAX_PATHS = 10_000


class _Report(Lenient):
    """A line of the runtime's output."""

    model_tokens: Count | None = None
    status: Name | None = None
    final_text: Text | None = None


@dataclass(frozen=True)
class Job:
    runtime: Runtime
    suite: Suite
    secrets: Sequence[Path]  # the gateway's own files
    image: str
    message: dict[str, Any]  # for its standard input


def run(job: Job, toolbox: Toolbox) -> list[str]:
    """Run to an ending, which is left in the toolbox. Returns the files that the runtime left in its scratch folder."""
    with scratch() as folder:
        cwd, home = folder.path / "scratch", folder.path / "home"
        cwd.mkdir()
        home.mkdir()
        command, environment = _invocation(job, toolbox.session.id, cwd, home)
        with tempfile.TemporaryFile(dir=home) as stdin:
            stdin.write(json.dumps({"version": PROTOCOL_VERSION, **job.message, "scratch": str(cwd)}).encode())
            stdin.write(b"\n")
            stdin.seek(0)
            with guarded(command, environment, cwd, _access(job, cwd, home), folder, stdin=stdin) as process:
                ending = _watch(process, toolbox)
        paths = sorted(islice(_files(cwd), MAX_PATHS + 1))
    if len(paths) > MAX_PATHS:  # those that are not listed could be outside allowedPaths
        ending = Ending("failed", f"it left more than {MAX_PATHS:,} files in its scratch folder", ending.final_text)
    toolbox.end(ending)
    return paths[:MAX_PATHS]


def _files(folder: Path) -> Iterator[str]:
    for parent, folders, names in os.walk(folder):
        links = [name for name in folders if Path(parent, name).is_symlink()]
        yield from (printable(str(Path(parent, name).relative_to(folder))) for name in names + links)


def _invocation(job: Job, session: str, cwd: Path, home: Path) -> tuple[list[str], dict[str, str]]:
    environment = clean_environment(home, job.runtime.env)
    if job.runtime.scripted:
        paths = os.pathsep.join(filter(None, sys.path))
        return [sys.executable, "-P", "-m", "autopilot.gateway.scripted"], environment | {"PYTHONPATH": paths}
    values = {"image": job.image, "session": session, "scratch": str(cwd)} | fixed_values(job.suite)
    return [filled(word, values) for word in job.runtime.command], environment


def _access(job: Job, *own: Path) -> Access | None:
    """The scripted runtime runs nothing of a candidate's or an operator's, and needs no confinement."""
    runtime = job.runtime
    if runtime.scripted or not runtime.sandbox:
        return None
    words = [*runtime.command, *(os.environ.get(name, "") for name in runtime.env)]
    return reach_of(runtime, words, job.suite, Withheld.of(job.suite, job.secrets), confined=True).with_writable(*own)


def _watch(process: subprocess.Popen[bytes], toolbox: Toolbox) -> Ending:
    status = final_text = None
    for line in _lines(process, toolbox):
        try:
            document = parse_json(line, "its output")
        except InputError:
            continue  # a runtime may log to its standard output
        try:
            report = validate(_Report, document) if isinstance(document.content, dict) else _Report()
        except InputError as error:
            return Ending("failed", str(error))
        if report.model_tokens is not None:
            toolbox.spend_tokens(report.model_tokens)
        status = report.status or status
        final_text = final_text if report.final_text is None else report.final_text
    if process.returncode:
        return Ending("failed", f"the runtime exited with code {process.returncode}", final_text)
    if status is None:
        return Ending("failed", "the runtime printed no status", final_text)
    return Ending(status, None, final_text)


def _lines(process: subprocess.Popen[bytes], toolbox: Toolbox) -> Iterator[bytes]:
    """The lines that may be reports. It waits for the exit and not for the pipe, which a stray child can hold open."""
    assert process.stdout
    pending, size = bytearray(), 0
    with selectors.DefaultSelector() as selector:
        selector.register(process.stdout, selectors.EVENT_READ)
        while not toolbox.ending:
            exited = process.poll() is not None
            ready = selector.select(0 if exited else 0.05)
            chunk = os.read(process.stdout.fileno(), MIB) if ready else b""
            size += len(chunk)
            pending += chunk
            if ready and not chunk:
                selector.unregister(process.stdout)
            if b"\n" in chunk:
                *lines, pending = pending.split(b"\n")
                yield from (bytes(line) for line in lines if b"{" in line)
            if exited and not chunk:
                yield bytes(pending)
                return
            if size > MAX_OUTPUT_BYTES:
                toolbox.end(Ending("failed", f"the runtime printed more than {MAX_OUTPUT_BYTES // MIB} MiB"))
            if time.monotonic() >= toolbox.deadline:
                toolbox.end(Ending("timeout", f"it passed its time limit of {toolbox.limits.ttl_minutes:g} minutes"))
