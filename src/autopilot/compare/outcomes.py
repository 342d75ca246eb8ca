"""Takes a difference in pass rate apart: by how the failed runs ended, and by task."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from autopilot.compare.experiment import FINISHED, Trial, Variant
from autopilot.compare.statistics import Estimate, paired

UNFINISHED = "unfinished"
UNKNOWN = "unknown"
Graded = dict[str, list[Trial]]  # the counted runs with a known outcome, by task


@dataclass(frozen=True)
class Failures:
    """The failed runs that ended one way. Over all endings, the differences add up to minus that in pass rate."""

    ending: str
    baseline_runs: int
    candidate_runs: int
    estimate: Estimate  # of their share of a task's runs


@dataclass(frozen=True)
class Attempts:
    """One variant's runs of a task, and one to open: a clean pass if it did better there, and else another."""

    passed: int
    runs: int
    run_id: str
    source: str
    ending: str | None
    clean: int  # the passes that do not count as cheats
    result: str  # of the run to open


@dataclass(frozen=True)
class TaskChange:
    task_id: str
    difference: float
    baseline: Attempts
    candidate: Attempts


def graded(variant: Variant, tasks: Collection[str]) -> Graded:
    by_task: Graded = defaultdict(list)
    for trial in variant.trials:
        if trial.task is not None and trial.task in tasks and not trial.exclusion and trial.passed is not None:
            by_task[trial.task].append(trial)
    return dict(by_task)


def failures(baseline: Graded, candidate: Graded, *, pooled: bool = False) -> list[Failures]:
    """By ending, the commonest first. `pooled` makes one ending of all the ways not to finish."""

    def ending(trial: Trial) -> str:
        return UNFINISHED if pooled and trial.ending not in (None, FINISHED) else trial.ending or UNKNOWN

    tasks = [task for task in baseline if task in candidate]
    before, after = (
        Counter((task, ending(trial)) for task in tasks for trial in side[task] if not trial.passed)
        for side in (baseline, candidate)
    )
    split = []
    for name in {name for _, name in before + after}:
        shares = [(before[t, name] / len(baseline[t]), after[t, name] / len(candidate[t])) for t in tasks]
        first, second = (sum(side[task, name] for task in tasks) for side in (before, after))
        split.append(Failures(name, first, second, paired(shares, are_rates=True)))
    return sorted(split, key=lambda each: (-each.baseline_runs - each.candidate_runs, each.ending))


def task_changes(baseline: Graded, candidate: Graded) -> tuple[list[TaskChange], list[TaskChange]]:
    """The tasks on which the candidate has more clean passes, and fewer, the largest change first."""
    changes = []
    for task in baseline.keys() & candidate.keys():
        before, after = baseline[task], candidate[task]
        if difference := _passes(after) / len(after) - _passes(before) / len(before):
            sides = _attempts(before, is_better=difference < 0), _attempts(after, is_better=difference > 0)
            changes.append(TaskChange(task, round(difference, 12), *sides))
    changes.sort(key=lambda change: (-abs(change.difference), change.task_id))
    return [each for each in changes if each.difference > 0], [each for each in changes if each.difference < 0]


def _passes(trials: list[Trial]) -> int:
    return sum(trial.passed_fairly for trial in trials)


def _attempts(trials: list[Trial], *, is_better: bool) -> Attempts:
    example = next(trial for trial in trials if trial.passed_fairly == is_better)
    passed = sum(bool(trial.passed) for trial in trials)
    cheat = "flagged pass" if example.signs else "passed, but marked as a cheat"
    result = "passed" if is_better else cheat if example.passed else "failed"
    return Attempts(passed, len(trials), example.run_id, example.source, example.ending, _passes(trials), result)
