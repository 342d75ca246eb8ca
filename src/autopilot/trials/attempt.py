"""One trial, from a fresh copy of the workspace to a run that is ready to store."""

import glob
import time
from dataclasses import dataclass
from pathlib import Path

from autopilot.ingest.model import Run
from autopilot.preflight.loading.suite import Runner
from autopilot.sandbox.processes import filled
from autopilot.trials import logs
from autopilot.trials.execute import TIMED_OUT, Bench, Place
from autopilot.trials.presets import Preset
from autopilot.trials.verify import Verifier, fresh_copy
from autopilot.trials.workspace import changes, installed_in

MAX_CHANGES = 10_000


@dataclass(frozen=True)
class Attempt:
    run: Run
    changed: list[str]
    fault: str | None  # why the agent did not finish
    verify_failure: str | None
    is_final: bool  # not so a crash, whose cause is as often a missing key as the agent


def attempt(bench: Bench, runner: Runner, verifier: Verifier) -> Attempt:
    template, known = bench.template, bench.known
    with fresh_copy(bench) as place:
        if failure := place.set_up():
            return Attempt(Run("", unrecorded_work=True), [], failure, None, is_final=False)
        installed = installed_in(template, place.workspace) if bench.case.setup else {}
        if isinstance(runner, Preset):
            runner.furnish(place.home, place.workspace)
        started = time.time_ns()
        ending = place.run(runner.command, bench.agent, runner.env, runner.set)
        finished = time.time_ns()

        changed = changes(template, place.workspace, installed)
        paths = _logs(runner.log, place, changed) if runner.log else [place.outputs[0]]
        changed = {path: action for path, action in changed.items() if place.workspace / path not in paths}
        run, unread = logs.read(paths, runner.log or "its output", known)
        fault = f"the agent {ending}" if ending else unread
        if len(changed) > MAX_CHANGES:
            fault, changed = fault or f"the agent changed more than {MAX_CHANGES:,} files", {}
        logs.add_changes(run, changed, template.folder, place.workspace, known)
        run.start_ns, run.end_ns = run.start_ns or started, run.end_ns or finished
        failure = verifier.failure(place.workspace, changed) if bench.case.verify and not fault else None
    is_final = not fault or (ending or "").startswith(TIMED_OUT)
    names = [known.mask(logs.storable(name)) for name in changed]
    return Attempt(run, names, fault, failure and known.mask(logs.storable(failure)), is_final)


def _logs(pattern: str, place: Place, changed: dict[str, str]) -> list[Path]:
    """Only files that the agent can have written: through a link, it could have Autopilot read any other."""
    bench, workspace = place.bench, place.workspace
    pattern = filled(pattern, {key: glob.escape(value) for key, value in place.values.items()})
    found = {workspace / each for each in glob.glob(pattern, root_dir=workspace, recursive=True, include_hidden=True)}  # noqa: PTH207
    given = {workspace / each for each in bench.template.files.keys() - changed.keys()}
    access = bench.agent.with_writable(place.folder)
    return sorted(
        path
        for path in found - given
        if path.is_file() and (not access or any(map(path.resolve().is_relative_to, access.write)))
    )
