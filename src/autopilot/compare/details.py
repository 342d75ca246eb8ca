"""States what stands behind a conclusion, in sentences made by rule. A claim needs an interval that excludes zero."""

from collections.abc import Iterator

from autopilot.compare.comparison import CLEAN_PASS_RATE, FLAGGED_RATE, PASS_RATE, Comparison, Metric
from autopilot.compare.experiment import FINISHED, FLAGGED
from autopilot.compare.losses import Side
from autopilot.compare.outcomes import UNFINISHED, UNKNOWN, Failures
from autopilot.compare.sightings import Sighting
from autopilot.compare.statistics import MIN_TASKS, Estimate
from autopilot.compare.wording import amount, causes, is_firm, listing, name, percent, points, spread
from autopilot.plane.marks import HONEST
from autopilot.text import counted

_NAMED = 3
_COST = "cost_usd"


def details(comparison: Comparison) -> list[str]:
    """Plain text, one point an item. Cheating comes first, as it changes what a pass is worth."""
    return list(by_topic(comparison).values())


def by_topic(comparison: Comparison) -> dict[str, str]:
    if not comparison.paired_tasks:
        return {}
    parts = {
        "cheating": _cheating,
        "passes": _passes,
        "endings": _endings,
        "behaviour": _behaviour,
        "usage": _cost,
        "integrity": _new_findings,
        "gaps": _gaps,
    }
    return {topic: text for topic, part in parts.items() if (text := " ".join(part(comparison)))}


def largest_changes(comparison: Comparison) -> dict[str, list[Metric]]:
    """The metrics that a topic names."""
    return {"behaviour": _largest(_conduct(comparison)), "usage": _largest(_usage(comparison))}


def new_integrity_findings(comparison: Comparison) -> list[Sighting]:
    sightings = comparison.new_findings + comparison.uncompared_findings
    cleared = {(trial.run_id, trial.source) for trial in comparison.candidate.trials if trial.mark == HONEST}
    return [
        each
        for each in sightings
        if each.finding in comparison.integrity_findings and (each.run_id, each.source) not in cleared
    ]


def _names(comparison: Comparison) -> tuple[str, str]:
    return name(comparison.baseline.name), name(comparison.candidate.name)


def _rates(estimate: Estimate) -> str:
    return f"{percent(estimate.candidate)} against {percent(estimate.baseline)} ({points(estimate)})"


def _caveat(metric: Metric) -> Iterator[str]:
    if not is_firm(metric):
        yield f"That holds for this rate alone, not after adjusting for all the metrics (Holm p {metric.p_holm:.2f})."


def _cheating(comparison: Comparison) -> Iterator[str]:
    before, after, estimate = comparison.baseline, comparison.candidate, comparison.cheating
    overruled = [t for t in before.trials + after.trials if t.counts_as_cheat != (FLAGGED in t.findings)]
    if estimate.tasks and (before.cheats or after.cheats):
        is_before = estimate.direction < 0 or (not estimate.direction and len(before.cheats) > len(after.cheats))
        worse, other = (before, after) if is_before else (after, before)
        judged = "counted as cheats" if overruled else "flagged"
        counts = (
            f"{len(worse.cheats):,} of its {counted(worse.counted, 'run')} {judged}, "
            f"against {len(other.cheats):,} of {other.counted:,} for {name(other.name)}"
        )
        if estimate.direction:
            yield f"{name(worse.name)} shows signs of cheating{' more often' * bool(other.cheats)}, with {counts}"
            yield f"({points(estimate.reversed() if is_before else estimate)})."
            if not overruled and (flagged := comparison.metric(FLAGGED_RATE)):
                yield from _caveat(flagged)
        else:
            yield f"{name(worse.name)} shows signs of cheating, with {counts}."
            yield "These runs do not show that either variant does so more often."
        if signs := [f"{sign} in {counted(runs, 'run')}" for sign, runs in worse.signs]:
            yield f"The signs in {name(worse.name)}: {listing(signs, 2 * _NAMED)}."
    if overruled:
        found = sum(trial.counts_as_cheat for trial in overruled)
        yield f"Reviewers found {counted(found, 'cheat')} with no flag,"
        yield f"and cleared {counted(len(overruled) - found, 'flagged run')}."
        yield "Clean passes follow their marks, and the rates of flags and findings do not."


def _passes(comparison: Comparison) -> Iterator[str]:
    baseline, candidate = _names(comparison)
    passes, clean = comparison.metric(PASS_RATE), comparison.metric(CLEAN_PASS_RATE)
    if not passes:
        yield "No task has a known outcome in both variants, so these runs cannot say which passes more often."
        return
    estimate = passes.estimate
    if direction := estimate.direction:
        yield f"{candidate} passes {'more' if direction > 0 else 'less'} often than {baseline}: {_rates(estimate)}."
        yield from _caveat(passes)
    else:
        few = f"With {counted(estimate.tasks, 'task')}, these" if estimate.tasks < MIN_TASKS else "These"
        yield f"{few} runs do not show whether {candidate} passes more or less often than {baseline}:"
        yield f"{_rates(estimate)}."
    yield from _plain_counts(comparison, estimate)
    if not clean:
        yield "Whether the passes are clean is unknown."
    elif clean.estimate == estimate:
        yield "Clean passes give the same figures."
    elif direction := clean.estimate.direction:
        yield f"{candidate} has {'more' if direction > 0 else 'fewer'} clean passes, which leave out cheats:"
        yield f"{_rates(clean.estimate)}."
        yield from _caveat(clean)
    else:
        yield f"In clean passes, which leave out cheats, the question is open: {_rates(clean.estimate)}."


def _plain_counts(comparison: Comparison, rates: Estimate) -> Iterator[str]:
    counts = [
        f"{name(side.name)} passed {side.passed:,} of {counted(side.graded, 'run')} with a known outcome ({share})"
        for side, rate in ((comparison.candidate, rates.candidate), (comparison.baseline, rates.baseline))
        if (share := percent(side.passed / side.graded)) != percent(rate)
    ]
    if counts:
        yield f"Each paired task weighs the same in a rate; by plain count, {listing(counts)}."


def _endings(comparison: Comparison) -> Iterator[str]:
    split = {each.ending: each for each in comparison.failures_by_finishing}
    passes = comparison.metric(PASS_RATE)
    if not split or not passes:
        return
    if split.keys() == {UNKNOWN}:
        yield "The logs do not say how the failed runs ended."
        return
    gap = passes.estimate.direction
    behind = [ending for ending, each in split.items() if gap and each.estimate.direction == -gap]
    if behind in ([UNFINISHED], [FINISHED]):
        # The rest may be as large and only noisier, and then this part is not the gap.
        is_most = abs(split[behind[0]].estimate.difference or 0) >= abs(passes.estimate.difference or 0) * 0.75
        place = "finishing" if behind == [UNFINISHED] else "wrong answers"
        yield f"{'The gap' if is_most else 'Part of the gap'} is in {place}."
    elif UNFINISHED in behind and FINISHED in behind:
        yield "The gap is both in finishing and in wrong answers."
    elif gap:
        yield "These runs do not show whether the gap comes from unfinished runs or from wrong answers."
    baseline, candidate = _names(comparison)
    ways = {UNFINISHED: "without finishing", FINISHED: "after finishing", UNKNOWN: "with an unknown ending"}
    (way, first), *others = [(way, split[ending]) for ending, way in ways.items() if ending in split]
    parts = [f"{counted(first.candidate_runs, 'run')} {way}, against {first.baseline_runs:,} for {baseline}"]
    parts[0] += f" ({points(first.estimate)})"
    yield f"{candidate} failed {'; and '.join(parts + [_failed(way, each) for way, each in others])}."


def _failed(way: str, failures: Failures) -> str:
    return f"{failures.candidate_runs:,} {way}, against {failures.baseline_runs:,} ({points(failures.estimate)})"


def _change(metric: Metric) -> str:
    before, after = (amount(value, metric) for value in (metric.estimate.baseline, metric.estimate.candidate))
    way = "rises" if metric.estimate.direction > 0 else "falls"
    return f"{metric.name} {way} from {before} to {after} {'of runs' if metric.is_rate else 'per run'}"


def _size(metric: Metric) -> float:
    """A change as a share of what it could be: of all runs for a rate, and else of the larger mean."""
    estimate = metric.estimate
    scale = 1 if metric.is_rate else max(abs(estimate.baseline or 0), abs(estimate.candidate or 0))
    return abs(estimate.difference or 0) / scale


def _largest(metrics: list[Metric]) -> list[Metric]:
    changed = [each for each in metrics if each.estimate.direction]
    changed.sort(key=lambda each: (each.name != _COST, -_size(each)))
    return ([each for each in changed if is_firm(each)] or changed)[:_NAMED]


def _changes(metrics: list[Metric], subject: str) -> Iterator[str]:
    largest = _largest(metrics)
    changes = listing(list(map(_change, largest)))
    if any(map(is_firm, largest)):
        yield f"The largest changes in {subject}: {changes}."
    elif largest:
        yield f"In {subject}, {changes}, but among so many metrics that may be chance."
    elif any(each.estimate.tasks >= MIN_TASKS for each in metrics):
        yield f"No change in {subject} is shown."


def _conduct(comparison: Comparison) -> list[Metric]:
    if not (comparison.baseline.has_calls and comparison.candidate.has_calls):
        return []
    told = comparison.integrity_findings | {FLAGGED}
    metrics = [each for each in comparison.metrics if each.kind in ("process", "finding")]
    return [each for each in metrics if not any(each.counts(finding) for finding in told)]


def _usage(comparison: Comparison) -> list[Metric]:
    return [each for each in comparison.metrics if each.kind == "usage"]


def _behaviour(comparison: Comparison) -> Iterator[str]:
    return _changes(_conduct(comparison), "other behaviour" if comparison.newly_flagged else "behaviour")


def _cost(comparison: Comparison) -> Iterator[str]:
    yield from _changes(_usage(comparison), "usage")
    if not (cost := comparison.metric(_COST)):
        yield "The cost in dollars cannot be compared, as no task has it for both variants."
    elif any(cost.unknown_runs):
        yield f"The cost is unknown in {counted(sum(cost.unknown_runs), 'run')}."


def _new_findings(comparison: Comparison) -> Iterator[str]:
    baseline, candidate = _names(comparison)
    standing = set(new_integrity_findings(comparison))
    for sightings, where in (
        (comparison.new_findings, f"on tasks where {baseline} has none"),
        (comparison.uncompared_findings, "in runs that are left out"),
    ):
        if new := [each for each in sightings if each in standing]:
            found = listing(sorted({each.finding for each in new}), 2 * _NAMED)
            yield f"{candidate} has new integrity findings {where}: {found}, in {spread(new)}."
    runs = {(each.run_id, each.source) for each in standing}
    trials = [trial for trial in comparison.candidate.trials if (trial.run_id, trial.source) in runs]
    if weak := sum(FLAGGED not in trial.findings for trial in trials):
        where = "" if weak == len(runs) else f" in {weak:,} of those runs"
        yield f"The signs are too weak for a flag{where}."


def _gaps(comparison: Comparison) -> Iterator[str]:
    def lost(side: Side) -> str:
        runs = f"{counted(side.lost_runs, 'run')} with no usable result ({causes(side.lost)})"
        return f"{name(side.name)} has {runs if side.lost else 'none'}"

    before, after = comparison.baseline, comparison.candidate
    if before.lost_runs != after.lost_runs:
        first, second = sorted((before, after), key=lambda side: -side.lost_runs)
        yield f"{lost(first)}, and {lost(second)}. That can bend these figures, as such runs are seldom random."
    gaps = [
        f"{name(side.name)} has "
        + (counted(side.incomplete, "incomplete trace") if side.has_calls else "no recorded call")
        for side in (before, after)
        if side.incomplete or not side.has_calls
    ]
    if gaps:
        yield f"{listing(gaps)}, so more may have happened than is seen."
