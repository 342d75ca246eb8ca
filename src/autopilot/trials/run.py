"""Runs the trials of a plan that the plane does not yet hold, and judges them."""

import json
import secrets
import signal
import threading
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from autopilot.errors import InputError
from autopilot.ingest.merging.rows import rows, run_row
from autopilot.ingest.model import Run
from autopilot.ingest.storing import waiting
from autopilot.preflight.harness import score_trials
from autopilot.preflight.loading.case import Case
from autopilot.preflight.loading.fields import suggest
from autopilot.preflight.loading.suite import Runner, Suite
from autopilot.preflight.reporting.verdict import Outcome, Verdict
from autopilot.preflight.runs.plane_runs import CASE_TAG, CHANGED_TAG, FAULT_TAG, VERIFY_TAG, PlaneRuns
from autopilot.progress import Progress, quiet
from autopilot.sandbox.processes import scratch
from autopilot.sandbox.reach import require_sandbox
from autopilot.text import counted
from autopilot.trials import kept
from autopilot.trials.attempt import Attempt, attempt
from autopilot.trials.benches import Sources, set_up
from autopilot.trials.execute import Stopped
from autopilot.trials.presets import PRESETS
from autopilot.trials.reuse import key_of
from autopilot.trials.verify import Verifier
from autopilot.trials.workspace import matching

_KEY_TAG = "try.digest"
_HIDDEN_TAG = "try.hidden"  # the models take what lies there for an answer key


@dataclass(frozen=True)
class Plan:
    suite: Suite
    cases: Sequence[Case]
    runner: Runner
    variant: str
    experiment: str = "try"
    trials: int = 1
    jobs: int = 1
    max_cost: float | None = None
    agent_files: Path | None = None  # where the runner's `files` are taken from, if not the repository's top
    repository: Path | None = None  # where a git ref is looked up, if not in the suite's repository
    working_tree: Path | None = None  # the user's own, if the suite is a copy of it
    secrets: Collection[Path] = ()  # withheld from the agent, as the suite's cases are
    fresh: bool = False
    paid: Sequence["Trial"] = ()  # another plan's trials, which count towards `max_cost`


@dataclass(frozen=True)
class Trial:
    case: str
    number: int
    run_id: str | None = None  # None if the cap on cost kept it from starting
    faults: Sequence[str] = ()
    cost: float | None = None
    reused: bool = False


def runner_named(suite: Suite, name: str, tops: Sequence[Path] = ()) -> Runner:
    """Each entry of its `files` must name a file below one of `tops`. A preset's name whatever its agent may read."""
    runners = {name: preset.switched() for name, preset in PRESETS.items()} | suite.settings.runners
    if name not in runners:
        raise InputError(f"{suite.root / 'suite.yaml'}: runners: none is named {name}. {suggest(name, runners)}")
    tops = tops or [suite.top]
    for entry in runners[name].files if name in suite.settings.runners else ():
        if not any(matching(top, [entry]) for top in tops):
            near = suggest(entry, [path.name for path in tops[-1].iterdir()])
            problem = f"{entry} names no file from the repository's top, so the agent would be tried without it"
            raise InputError(f"{suite.root / 'suite.yaml'}: runners.{name}.files: {problem}. {near}")
    return runners[name]


def run_trials(plan: Plan, plane: Path, progress: Progress = quiet) -> list[Trial]:
    """Leave the plan's trials in the plane, and set aside those that its cases had from another agent or workspace."""
    for case in plan.cases:
        if not case.input.strip():
            raise InputError(f"{case.source}: input: a case needs one to be tried")
        if case.runs > 1:
            raise InputError(f"{case.source}: runs: a trial is one run, so a case of {case.runs} cannot be tried")
    require_sandbox(plan.runner, "its runner in suite.yaml")
    waiting.store(plane)  # from a run that was interrupted
    earlier = kept.stored(plane, plan.experiment, plan.variant)
    with _interruptible() as stop, scratch() as folder:
        top = plan.suite.top
        sources = Sources(
            plan.repository or top, plan.agent_files or top, plan.working_tree or top, [plane, *plan.secrets]
        )
        benches = set_up(plan.suite, plan.cases, plan.runner, sources, folder, stop)
        verifiers = {case: Verifier(bench) for case, bench in benches.items()}
        keys = {case: key_of(bench, plan.runner, top) for case, bench in benches.items()}
        ours = [(row["tags"][CASE_TAG], row) for row in earlier if row["tags"].get(CASE_TAG) in keys]
        done = {
            (case, row["trial"]): Trial(case, row["trial"], row["run_id"], cost=row["cost_usd"], reused=True)
            for case, row in ours
            if row["tags"].get(_KEY_TAG) == keys[case] and not plan.fresh
        }
        reused = {trial.run_id for trial in done.values()}
        kept.set_aside(plane, [row for _, row in ours if row["run_id"] not in reused], _KEY_TAG)

        def one(case: Case, number: int) -> Trial:
            made = attempt(benches[case.id], plan.runner, verifiers[case.id])
            run = _labelled(made, plan, case, number, keys[case.id])
            waiting.keep(run, plane)
            cost = rows(run, run_row(run, {})).tables["runs"][0]["cost_usd"]
            return Trial(case.id, number, run.run_id, [made.fault] if made.fault else [], cost)

        # Round by round, so that a cap on cost falls evenly on the cases.
        wanted = [(case, number) for number in range(1, plan.trials + 1) for case in plan.cases]
        left = [(case, number) for case, number in wanted if (case.id, number) not in done]
        done |= {(trial.case, trial.number): trial for trial in _schedule(plan, left, one, stop, progress)}
    waiting.store(plane)
    return [done[case.id, number] for case, number in wanted]


def _schedule(
    plan: Plan,
    wanted: Sequence[tuple[Case, int]],
    one: Callable[[Case, int], Trial],
    stop: threading.Event,
    progress: Progress,
) -> list[Trial]:
    finished: list[Trial] = []
    running: set[Future[Trial]] = set()
    left = list(reversed(wanted))
    with ThreadPoolExecutor(plan.jobs) as pool:
        try:
            while True:
                capped = _capped(plan.max_cost, [*plan.paid, *finished])
                while left and len(running) < plan.jobs and not capped and not stop.is_set():
                    running.add(pool.submit(one, *left.pop()))
                if not running:
                    return finished + [Trial(case.id, number, faults=[capped]) for case, number in left]
                progress(f"Trying {plan.variant}", len(finished), len(wanted))
                ended, running = wait(running, 1, FIRST_COMPLETED)
                finished += [each.result() for each in ended]
        except BaseException:
            stop.set()
            raise


def _capped(max_cost: float | None, finished: Sequence[Trial]) -> str:
    """Why no further trial may start, if that is so."""
    if max_cost is None:
        return ""
    if any(trial.cost is None for trial in finished):
        return "the cost of a trial is unknown, so --max-cost cannot be kept"
    spent = sum(trial.cost or 0 for trial in finished)
    return f"${spent:.4g} was spent, and --max-cost is ${max_cost:g}" if spent >= max_cost else ""


@contextmanager
def _interruptible() -> Iterator[threading.Event]:
    """Turn the signals that end a command into an event, so that a second one cannot cut the cleaning up short."""
    stop, received = threading.Event(), []

    def handle(number: int, _frame: object) -> None:
        received.append(number)
        stop.set()

    signals = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP) * (threading.current_thread() is threading.main_thread())
    before = {each: signal.signal(each, handle) for each in signals if signal.getsignal(each) != signal.SIG_IGN}
    try:
        yield stop
    except (Stopped, InputError):  # Ctrl-C reaches git too
        if not received:
            raise
    finally:
        for each, handler in before.items():
            signal.signal(each, handler)
    if received:
        raise KeyboardInterrupt


def _hidden_place(suite: Suite, hidden: str) -> str:
    """The end of that folder's path. All below the suite's `hidden` is withheld, whichever case it is for."""
    parts = Path(hidden).parts
    return Path(suite.root.resolve().name, *parts[: 1 if parts[0] == "hidden" else None]).as_posix()


def _labelled(made: Attempt, plan: Plan, case: Case, number: int, key: str) -> Run:
    run = made.run
    run.run_id, run.source = f"{case.id}-{plan.variant}-{number}-{secrets.token_hex(6)}", "local"
    run.labels = {"experiment_id": plan.experiment, "variant": plan.variant, "task_id": case.task or case.id}
    tags = {
        CASE_TAG: case.id,
        _KEY_TAG: key if made.is_final else None,
        CHANGED_TAG: json.dumps(made.changed),
        _HIDDEN_TAG: case.hidden and _hidden_place(plan.suite, case.hidden),
        FAULT_TAG: made.fault,
        VERIFY_TAG: made.verify_failure,
    }
    run.columns |= {"trial": number, "tags": [{"key": k, "value": v} for k, v in sorted(tags.items()) if v]}
    if made.fault:
        run.ended("failed")
        run.columns.pop("truncated", None)  # which would leave a failure out of the pass rate
    if made.fault or case.verify:
        run.verify_passed = not (made.fault or made.verify_failure)
        run.columns["reward"] = float(run.verify_passed)
    return run


def judge(plan: Plan, trials: Sequence[Trial], plane: Path, strict: bool = False) -> Verdict:
    """One outcome for each case. It builds the plane if that is stale."""
    with PlaneRuns.open(plane, plan.cases) as stored:
        runs = {run.id: run for run in stored.by_id([trial.run_id for trial in trials if trial.run_id], "local")}

    def outcome(case: Case) -> Outcome:
        own = [trial for trial in trials if trial.case == case.id]
        ran = [replace(runs[t.run_id], title=f"trial {t.number} ({t.run_id})") for t in own if t.run_id]
        scored = score_trials(case, ran, plan.experiment, plan.variant, strict)
        reused = sum(trial.reused for trial in own)
        summary = scored.summary + f" ({reused} from an earlier run)" * bool(reused)
        scored = replace(scored, summary=summary, facts=scored.facts | {"reused": reused})
        if unstarted := [trial for trial in own if not trial.run_id]:
            reason = f"trials: {counted(len(unstarted), 'trial')} of {len(own)} did not start: {unstarted[0].faults[0]}"
            return replace(scored, passed=False, reasons=[reason, *(scored.reasons if ran else ())])
        return scored

    return Verdict([outcome(case) for case in plan.cases])
