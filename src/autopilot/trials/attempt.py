"""One trial, from a fresh copy of the workspace to a run that is ready to store."""

import glob
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event

from autopilot.ingest.model import Run
from autopilot.ingest.sealing.mask import mask
from autopilot.preflight.case import Case
from autopilot.preflight.suite import Runner
from autopilot.processes import clean_environment, filled, guarded
from autopilot.text import one_line
from autopilot.trials import logs
from autopilot.trials.workspace import Template, changes, reveal

MAX_OUTPUT_MIB = 512
MAX_CHANGES = 10_000
_TIMED_OUT = "passed its time limit"


class Stopped(Exception):
    """The user interrupted the trial, so it says nothing about the agent."""


@dataclass(frozen=True)
class Attempt:
    run: Run
    changed: list[str]
    fault: str | None  # why the agent did not finish
    verify_failure: str | None
    is_final: bool  # not so a crash, whose cause is as often a missing key as the agent


def attempt(case: Case, runner: Runner, template: Template, suite: Path, stop: Event) -> Attempt:
    with TemporaryDirectory(prefix="autopilot-trial-", ignore_cleanup_errors=True) as name:
        folder = Path(name).resolve()
        workspace, home = folder / "workspace", folder / "home"
        shutil.copytree(template.folder, workspace, symlinks=True)
        home.mkdir()
        values = {"input": case.input, "workspace": str(workspace), "home": str(home)} | fixed_values(suite)
        environment = clean_environment(home, runner.env) | {k: filled(v, values) for k, v in runner.set.items()}
        command = [filled(word, values) for word in runner.command]
        started = time.time_ns()
        ending = _execute(command, environment, workspace, "agent", case.timeout_seconds, stop)
        finished = time.time_ns()

        changed = changes(template, workspace)
        paths = [folder / "agent.out"]
        if runner.log:
            pattern = filled(runner.log, {key: glob.escape(value) for key, value in values.items()})
            found = glob.glob(pattern, root_dir=workspace, recursive=True, include_hidden=True)  # noqa: PTH207
            given = {workspace / each for each in template.files.keys() - changed.keys()}
            paths = sorted(path for path in {workspace / each for each in found} - given if path.is_file())
            changed = {path: action for path, action in changed.items() if workspace / path not in paths}
        run, unread = logs.read(paths, runner.log or "its output")
        fault = f"the agent {ending}" if ending else unread
        if len(changed) > MAX_CHANGES:
            fault, changed = fault or f"the agent changed more than {MAX_CHANGES:,} files", {}
        logs.add_changes(run, changed, template.folder, workspace)
        run.start_ns, run.end_ns = run.start_ns or started, run.end_ns or finished
        failure = _verify(case, template, workspace, values, stop) if case.verify and not fault else None
    is_final = not fault or (ending or "").startswith(_TIMED_OUT)
    return Attempt(run, [mask(one_path) for one_path in map(logs.storable, changed)], fault, failure, is_final)


def fixed_values(suite: Path) -> dict[str, str]:
    return {"suite": str(suite.resolve()), "python": sys.executable}


def _verify(case: Case, template: Template, workspace: Path, values: dict[str, str], stop: Event) -> str | None:
    """It has a home of its own, where the agent has left no settings, and none of the runner's variables."""
    try:
        if template.hidden:
            reveal(template.hidden, workspace)
    except OSError as error:
        return f"the hidden files could not be put in place: {error.strerror}"
    with TemporaryDirectory(dir=workspace.parent, ignore_cleanup_errors=True) as home:
        command = [filled(word, values | {"home": home}) for word in case.verify or ()]
        ending = _execute(command, clean_environment(Path(home)), workspace, "verify", case.timeout_seconds, stop)
    return ending and f"it {ending}"


def _execute(
    command: list[str], environment: Mapping[str, str], workspace: Path, name: str, seconds: float, stop: Event
) -> str | None:
    """Run a command to its end, and say what went wrong, if anything did."""
    deadline, ending = time.monotonic() + seconds, None
    with (workspace.parent / f"{name}.out").open("w+b") as out, (workspace.parent / f"{name}.err").open("w+b") as err:
        try:
            with guarded(command, environment, workspace, stdout=out, stderr=err, keep_folder=True) as process:
                while process.returncode is None and not ending and not stop.is_set():
                    with suppress(subprocess.TimeoutExpired):
                        process.wait(0.05)
                    if process.returncode is None and time.monotonic() > deadline:
                        ending = f"{_TIMED_OUT} of {seconds:g} s"
                    elif sum(os.fstat(file.fileno()).st_size for file in (out, err)) > MAX_OUTPUT_MIB << 20:
                        ending = f"printed more than {MAX_OUTPUT_MIB} MiB"
        except (OSError, ValueError) as error:  # an argument that is too long, or holds a null character
            return f"could not be started: {error}"
        if stop.is_set() and process.returncode:
            raise Stopped
        if ending or not process.returncode:
            return ending
        tails = [os.pread(file.fileno(), 8000, max(0, file.seek(0, os.SEEK_END) - 8000)) for file in (err, out)]
    said = mask((tails[0].strip() or tails[1]).decode(errors="replace")).strip().splitlines()
    last = one_line(" ".join(said[-3:]))[-300:]
    return f"exited with code {process.returncode}" + f": {last}" * bool(last)
