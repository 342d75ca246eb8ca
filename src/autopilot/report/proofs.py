"""Links what a comparison says to the runs that show it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from statistics import fmean
from typing import NamedTuple

from autopilot.compare.associations import value_of
from autopilot.compare.comparison import Comparison, Metric
from autopilot.compare.details import largest_changes, new_integrity_findings
from autopilot.compare.experiment import FINISHED, FLAGGED, Trial
from autopilot.compare.losses import Side
from autopilot.compare.outcomes import UNFINISHED
from autopilot.compare.wording import name
from autopilot.plane.marks import CHEATED
from autopilot.text import printable

View = dict[str, str]  # the keys of an address


class Link(NamedTuple):
    label: str
    view: View


def proofs(pair: Comparison, topic: str) -> Iterator[Link]:
    """For a topic of the details."""
    for side in (pair.candidate, pair.baseline):
        runs = {"tab": "runs", "experiment": printable(pair.experiment), "variant": printable(side.name)}
        for label, view in _lists(pair, side, topic):
            yield Link(f"{name(side.name)}: {label}", runs | view)
    for metric in largest_changes(pair).get(topic, []):
        if view := _widest_gap(pair.baseline.trials, pair.candidate.trials, metric):
            yield Link(metric.name, view)
    if topic == "integrity":
        firsts = {each.finding: each for each in reversed(new_integrity_findings(pair))}
        yield from (Link(found, {"run": each.run_id, "source": each.source}) for found, each in sorted(firsts.items()))


def failure_beside_pass(side: Side, metric: Metric) -> View:
    passing, failed = ([trial for trial in side.trials if trial.passed is passed] for passed in (True, False))
    return _widest_gap(passing, failed, metric)


def _lists(pair: Comparison, side: Side, topic: str) -> Iterator[tuple[str, View]]:
    endings = {trial.ending for trial in side.trials if trial.passed is False}
    if topic == "cheating" and side.flagged:
        yield "flagged runs", {"finding": FLAGGED}
    if topic == "cheating" and any(trial.mark == CHEATED for trial in side.trials):
        yield "marked as cheats", {"mark": CHEATED}
    if topic == "passes" and endings:
        yield "failed runs", {"verdict": "failed"}
    if topic == "endings" and endings - {FINISHED, None}:
        yield "unfinished", {"verdict": "failed", "ending": UNFINISHED}
    if topic == "endings" and FINISHED in endings:
        yield "wrong answers", {"verdict": "failed", "ending": FINISHED}
    if topic == "gaps" and side.graded < side.counted and pair.baseline.graded + pair.candidate.graded:
        yield "no verdict", {"verdict": "no verdict"}
    if topic == "gaps" and side.incomplete:
        yield "incomplete", {"trace": "incomplete"}


def _widest_gap(before: Iterable[Trial], after: Iterable[Trial], metric: Metric) -> View:
    """Side by side, the two runs furthest apart in the task whose means moved most in the metric's direction."""
    sign = 1 if (metric.estimate.difference or 0) > 0 else -1
    first, second = (_by_task(trials, metric, sign) for trials in (before, after))
    if not (tasks := [task for task in first if task in second]):
        return {}
    task = max(tasks, key=lambda task: fmean(second[task].values()) - fmean(first[task].values()))
    left, right = min(first[task], key=first[task].__getitem__), max(second[task], key=second[task].__getitem__)
    return dict(zip(("run", "source", "versus", "versusSource"), left + right, strict=True))


def _by_task(trials: Iterable[Trial], metric: Metric, sign: int) -> dict[str | None, dict[tuple[str, str], float]]:
    values: dict[str | None, dict[tuple[str, str], float]] = defaultdict(dict)
    for trial in trials:
        if (value := value_of(trial, metric.name, metric.kind)) is not None:
            values[trial.task][trial.run_id, trial.source] = sign * value
    return values
