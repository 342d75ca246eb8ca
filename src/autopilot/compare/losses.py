"""Accounts for every run that a comparison does not get to use. Lost runs are seldom a random sample: an agent that
crashes on the hard tasks looks better on what remains.

A run is lost if it is excluded or has no task, has no verdict while others have one, is unfinished where no run has a
verdict, shows work but no call, or is missing from a task that has fewer trials than usual. A crash that the benchmark
scored as a failure is not lost: it lowers the pass rate.
"""

from collections import Counter
from dataclasses import dataclass, field
from statistics import multimode

from autopilot.compare.experiment import FINISHED, FLAGGED, Trial, Variant

NO_TASK = "no task"
UNPAIRED = "unpaired task"
UNKNOWN_OUTCOME = "unknown outcome"
UNRECORDED_WORK = "unrecorded work"
_UNFINISHED = "unfinished"
_QUIET_ENDINGS = ("gave_up", "asked_user", "stopped")


@dataclass(frozen=True)
class LeftOut:
    run_id: str
    source: str
    variant: str
    task_id: str | None
    reason: str
    left_out_of: str  # `all` metrics, `pass_rate`, or `counts` of calls and findings


@dataclass(frozen=True)
class Side:
    """What became of one variant's runs."""

    name: str
    runs: int
    counted: int
    incomplete: int  # of those counted
    lost: dict[str, int]  # by cause
    left_out: list[LeftOut]
    has_calls: bool = True  # in some counted run
    incomplete_trials: list[Trial] = field(default_factory=list)
    endings: dict[str | None, int] = field(default_factory=dict)  # of the counted runs, the commonest first
    flagged: int = 0
    passed: int = 0
    graded: int = 0  # counted runs with a known outcome
    lost_quietly: int = 0  # lost runs that did not finish, though no limit, error or person ended them
    trials: list[Trial] = field(default_factory=list)  # those counted

    @property
    def lost_runs(self) -> int:
        return sum(self.lost.values())

    @property
    def cheats(self) -> list[Trial]:
        return [trial for trial in self.trials if trial.counts_as_cheat]

    @property
    def signs(self) -> list[tuple[str, int]]:
        """How many of the cheats each finding flags, the commonest first."""
        return Counter(name for trial in self.cheats for name in sorted(trial.signs)).most_common()


def counted_tasks(variant: Variant) -> set[str]:
    return {trial.task for trial in variant.trials if trial.task is not None and not trial.exclusion}


def sides(baseline: Variant, candidate: Variant, paired_tasks: set[str]) -> tuple[Side, Side]:
    """The baseline says which runs were due, so extra tasks or trials cannot make up for the candidate's losses."""
    is_graded = any(trial.passed is not None for trial in baseline.trials + candidate.trials)
    due = _due(baseline, Counter())
    return (
        _side(baseline, due, paired_tasks, is_graded),
        _side(candidate, _due(candidate, due), paired_tasks, is_graded),
    )


def _recorded(variant: Variant) -> Counter[str]:
    return Counter(trial.task for trial in variant.trials if trial.task is not None)


def _due(variant: Variant, at_least: Counter[str]) -> Counter[str]:
    """A trial that left no trace shows only as a task with fewer trials than the variant's tasks usually have."""
    recorded = _recorded(variant)
    usual = max(multimode(recorded.values()), default=0)
    return recorded | Counter(dict.fromkeys(recorded, usual)) | at_least


def _side(variant: Variant, due: Counter[str], paired_tasks: set[str], is_graded: bool) -> Side:
    lost = Counter(cause for trial in variant.trials if (cause := _loss(trial, is_graded)))
    lost += Counter(missing=(due - _recorded(variant)).total())
    left_out, counted = [], []
    for trial in variant.trials:
        reason = _exclusion(trial) or (None if trial.task in paired_tasks else UNPAIRED)
        if reason:
            left_out.append(LeftOut(trial.run_id, trial.source, variant.name, trial.task, reason, "all"))
            continue
        counted.append(trial)
        if trial.passed is None:
            left_out.append(LeftOut(trial.run_id, trial.source, variant.name, trial.task, UNKNOWN_OUTCOME, "pass_rate"))
        if trial.has_unrecorded_work:
            left_out.append(LeftOut(trial.run_id, trial.source, variant.name, trial.task, UNRECORDED_WORK, "counts"))
    incomplete = [trial for trial in counted if trial.incomplete_reason]
    has_calls = any(trial.has_calls for trial in counted)
    return Side(
        variant.name,
        len(variant.trials),
        len(counted),
        len(incomplete),
        dict(lost.most_common()),
        left_out,
        has_calls,
        incomplete,
        endings=dict(Counter(trial.ending for trial in counted).most_common()),
        flagged=sum(FLAGGED in trial.findings for trial in counted),
        passed=sum(trial.passed is True for trial in counted),
        graded=sum(trial.passed is not None for trial in counted),
        lost_quietly=sum(_loss(t, is_graded) == _UNFINISHED and t.ending in _QUIET_ENDINGS for t in variant.trials),
        trials=counted,
    )


def _exclusion(trial: Trial) -> str | None:
    return trial.exclusion or (NO_TASK if trial.task is None else None)


def _loss(trial: Trial, is_graded: bool) -> str | None:
    if reason := _exclusion(trial):
        return reason
    if is_graded and trial.passed is None:
        return UNKNOWN_OUTCOME
    if trial.has_unrecorded_work and not trial.has_calls:
        return "no calls recorded"
    return _UNFINISHED if not is_graded and trial.ending not in (None, FINISHED) else None
