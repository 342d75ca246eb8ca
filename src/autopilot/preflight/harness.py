"""The local harness: scores scripted runs, bundles, logs and runs in the plane."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from autopilot.errors import InputError
from autopilot.preflight.checking.scoring import score
from autopilot.preflight.loading.case import Case
from autopilot.preflight.loading.documents import read_document
from autopilot.preflight.loading.fields import validate
from autopilot.preflight.loading.suite import Scripted, Suite
from autopilot.preflight.reporting.verdict import Outcome, Scored, Verdict
from autopilot.preflight.runs import traces
from autopilot.preflight.runs.bundle import Bundle
from autopilot.preflight.runs.plane_runs import PlaneRun, PlaneRuns, record_from_plane
from autopilot.preflight.runs.record import RunRecord, record_from_bundle
from autopilot.text import counted


def score_bundle(case: Case, path: Path, strict: bool) -> Outcome:
    record = record_from_bundle(case, validate(Bundle, read_document(path)))
    return Outcome.of([Scored(str(path), score(case, record, strict=strict))])


def score_logs(case: Case, logs: Sequence[Path], rules_from: str | None, strict: bool) -> Outcome:
    (runs,) = traces.read_logs([logs], [case], rules_from)
    return _score_plane_runs(case, runs, strict)


def score_run_ids(case: Case, plane: Path, run_ids: Sequence[str], source: str | None, strict: bool) -> Outcome:
    if repeated := next((each for index, each in enumerate(run_ids) if each in run_ids[:index]), None):
        raise InputError(f"The run {repeated} is given twice. Give each run once")
    with PlaneRuns.open(plane, [case]) as stored:
        return _score_plane_runs(case, stored.by_id(run_ids, source), strict)


def _score_plane_runs(case: Case, runs: Sequence[PlaneRun], strict: bool) -> Outcome:
    scored = Scored(", ".join(run.id for run in runs), score(case, record_from_plane(case, runs), strict=strict))
    retries = f"read the first {case.runs} of {len(runs)} runs; the rest are retries" if len(runs) > case.runs else ""
    return Outcome.of([scored], retries)


def score_experiment(cases: Sequence[Case], plane: Path, experiment: str, variant: str | None, strict: bool) -> Verdict:
    """Score each trial alone. Without a variant, each variant must reach the pass rate by itself."""
    with PlaneRuns.open(plane, cases) as stored:
        trials = stored.of_experiment(experiment, variant, [case.task for case in cases])
        variants = [variant] if variant else stored.variants(experiment) or [None]

    def of(case: Case, variant: str | None) -> list[PlaneRun]:
        # Another case's trial had another input and verify. A case that `try` does not run judges any trial.
        is_tried = case.workspace or case.verify or any(trial.tried_for == case.id for trial in trials)
        own = (trial for trial in trials if not is_tried or trial.tried_for in (None, case.id))
        return [trial for trial in own if trial.may_be_of(variant, case.task)]

    return Verdict([score_trials(case, of(case, v), experiment, v, strict) for case in cases for v in variants])


def score_trials(case: Case, trials: Sequence[PlaneRun], experiment: str, variant: str | None, strict: bool) -> Outcome:
    if case.verify and any(trial.passed is not None for trial in trials):
        lost = "the other trials have a verdict, and this one has none"
        trials = [replace(trial, verify_failure=lost) if trial.passed is None else trial for trial in trials]
    scores = [
        Scored(trial.title, score(case, record_from_plane(case, [trial]), strict=strict), run_id=trial.id)
        for trial in trials
    ]
    facts = {"experiment": experiment, "variant": variant, "trials": len(scores)}
    if not scores:
        named = {"experiment": experiment, "variant": variant, "task": case.task}
        wanted = ", ".join(f"{noun} {name}" for noun, name in named.items() if name)
        return Outcome(case.id, False, reasons=[f"run: no matching run: the plane has none of {wanted}"], facts=facts)
    passes = sum(each.score.passed for each in scores)
    rate = passes / len(scores)
    found = f"{passes} of {counted(len(scores), 'trial')} passed"
    needed = "all" if case.min_pass_rate == 1 else f"{case.min_pass_rate * 100:g}%"
    shortfall = [f"minPassRate: {found}. This case needs {needed} of its trials to pass"]
    reasons = [] if rate >= case.min_pass_rate else shortfall
    return Outcome(case.id, not reasons, scores, found, reasons, facts=facts | {"pass_rate": rate})


def score_scripted(suite: Suite, case: Case, bad: bool, rules_from: str | None, strict: bool) -> Outcome:
    runs = suite.scripted(case.id, "bad" if bad else "good")
    records = _records(suite, [(case, run) for run in runs], rules_from)
    titles = _titles(runs, "bad" if bad else "good")
    scores = [Scored(title, score(case, each, strict=strict)) for title, each in zip(titles, records, strict=True)]
    return Outcome.of(scores)


def prove_suite(suite: Suite, rules_from: str | None, strict: bool) -> Verdict:
    """Every good run must pass and every seeded bad run must fail."""
    scripts = {
        case_id: (suite.scripted(case_id, "good"), suite.scripted(case_id, "bad"))
        for case_id in suite.cases
        if case_id in suite.script_files
    }
    wanted = [(suite.cases[case_id], run) for case_id, (good, bad) in scripts.items() for run in good + bad]
    records = iter(_records(suite, wanted, rules_from))
    outcomes = []
    for case in suite.cases.values():
        if case.id not in scripts:
            outcomes.append(Outcome(case.id, False, summary="skipped, as it has no scripted runs", skipped=True))
            continue
        good_runs, bad_runs = scripts[case.id]
        good = [Scored(title, score(case, next(records), strict=strict)) for title in _titles(good_runs, "good")]
        # Never strict: a bad run must fail for what it did, not for leaving its tokens out.
        bad = [Scored(title, score(case, next(records)), False) for title in _titles(bad_runs, "bad")]
        outcomes.append(_proof(case, good, bad, strict))

    strays = [f"{path}: no case has this id" for name, path in suite.script_files.items() if name not in suite.cases]
    reasons = [] if scripts else [f"No case ran: none has scripted runs in {suite.root / 'runs'}"]
    return Verdict(outcomes, reasons + strays) if strict else Verdict(outcomes, reasons, strays)


def _proof(case: Case, good: list[Scored], bad: list[Scored], strict: bool) -> Outcome:
    reasons = [f"seeded: {each.run} passed; expected it to fail" for each in bad if each.score.passed]
    failing = len(bad) - len(reasons)
    untripped = [name for name in case.verifier_names if all(each.score.verifiers[name] for each in bad)]
    warnings: list[str] = []
    (reasons if strict else warnings).extend(f"{name}: no seeded bad run trips this verifier" for name in untripped)
    passing = sum(each.score.passed for each in good)
    of_one = f"good run {'passes' if passing else 'fails'}"
    of_good = f"good runs that pass: {passing} of {len(good)}" if len(good) > 1 else of_one
    summary = f"{of_good}; bad runs that fail: {failing} of {len(bad)}"
    passed = passing == len(good) and not reasons
    return Outcome(case.id, passed, [*good, *bad], summary, reasons, warnings, facts={"untripped": untripped})


def _titles(runs: Sequence[Scripted], kind: str) -> list[str]:
    if kind == "good" and len(runs) == 1:
        return ["good run"]
    return [f"{kind} run {number}" + (f" ({run.title})" if run.title else "") for number, run in enumerate(runs, 1)]


def _records(suite: Suite, wanted: Sequence[tuple[Case, Scripted]], rules_from: str | None) -> list[RunRecord]:
    """The record of each scripted run. All of their logs share one build."""
    traced = [(case, run) for case, run in wanted if run.trace]
    logs = [[suite.script_files[case.id].parent / name for name in run.trace] for case, run in traced]
    read = iter(traces.read_logs(logs, [case for case, _ in traced], rules_from) if traced else ())
    return [record_from_plane(case, next(read)) if run.trace else record_from_bundle(case, run) for case, run in wanted]
