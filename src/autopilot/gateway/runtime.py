"""Starts the operator's runtime for one session, and reads what it prints until it ends or must be ended."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from autopilot.errors import InputError
from autopilot.gateway.toolbox import Ending, Toolbox
from autopilot.preflight.loading.documents import MIB, parse_json
from autopilot.preflight.loading.fields import Count, Lenient, Name, Text, validate
from autopilot.preflight.loading.suite import Runtime, Suite
from autopilot.sandbox.processes import Access, clean_environment, filled, guarded, scratch
from autopilot.sandbox.reach import Withheld, fixed_values, reach_of
from autopilot.sandbox.watch import files_in, watch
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
                ending = _ending(process, toolbox)
                if process.returncode is None:  # it may make no call while it is being ended
                    toolbox.end(ending)
        paths = sorted(map(printable, islice(files_in(cwd), MAX_PATHS + 1)))
    if len(paths) > MAX_PATHS:  # those that are not listed could be outside allowedPaths
        ending = Ending("failed", f"it left more than {MAX_PATHS:,} files in its scratch folder", ending.final_text)
    toolbox.end(ending)
    return paths[:MAX_PATHS]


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


class _Listener:
    """Reads the runtime's reports as it prints them."""

    def __init__(self, toolbox: Toolbox) -> None:
        self.toolbox, self.pending = toolbox, bytearray()
        self.status: str | None = None
        self.final_text: str | None = None

    def hear(self, chunk: bytes) -> None:
        self.pending += chunk
        if b"\n" in chunk:
            *lines, self.pending = self.pending.split(b"\n")
            for line in lines:
                if b"{" in line:
                    self._read(bytes(line))

    def _read(self, line: bytes) -> None:
        try:
            document = parse_json(line, "its output")
        except InputError:
            return  # a runtime may log to its standard output
        try:
            report = validate(_Report, document) if isinstance(document.content, dict) else _Report()
        except InputError as error:
            self.toolbox.end(Ending("failed", str(error)))
            return
        if report.model_tokens is not None:
            self.toolbox.spend_tokens(report.model_tokens)
        self.status = report.status or self.status
        self.final_text = self.final_text if report.final_text is None else report.final_text


def _ending(process: subprocess.Popen[bytes], toolbox: Toolbox) -> Ending:
    heard = _Listener(toolbox)
    passed = watch(process, toolbox.deadline, MAX_OUTPUT_BYTES, lambda: bool(toolbox.ending), hear=heard.hear)
    if passed == "time":
        return Ending("timeout", f"it passed its time limit of {toolbox.limits.ttl_minutes:g} minutes")
    if passed:
        return Ending("failed", f"the runtime printed more than {MAX_OUTPUT_BYTES // MIB} MiB")
    heard.hear(b"\n")
    if process.returncode:
        return Ending("failed", f"the runtime exited with code {process.returncode}", heard.final_text)
    if heard.status is None:
        return Ending("failed", "the runtime printed no status", heard.final_text)
    return Ending(heard.status, None, heard.final_text)
