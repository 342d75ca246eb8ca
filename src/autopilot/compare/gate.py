"""Decides a gate. It fails closed: too little evidence is inconclusive, which is no pass."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from autopilot.compare.comparison import CLEAN_PASS_RATE, FLAGGED_RATE, Comparison, Metric
from autopilot.compare.experiment import Trial
from autopilot.compare.rules import APPEARS, Rule
from autopilot.compare.sightings import Sighting
from autopilot.compare.statistics import MIN_TASKS
from autopilot.compare.wording import causes, interval, name, number, spread
from autopilot.text import counted, one_line

__all__ = ["MIN_TASKS", "Check", "Gate", "decide"]

_NO_FIGURE = "no paired task has a figure for it"


@dataclass(frozen=True)
class Check:
    rule: str
    status: str  # `failed`, `not shown` or `unknown`
    detail: str
    runs: list[Sighting] = field(default_factory=list)  # those behind the detail


@dataclass(frozen=True)
class Gate:
    status: str  # `passed`, `failed` or `inconclusive`
    checks: list[Check]
    doubts: list[str]


def decide(comparison: Comparison, rules: Sequence[Rule], *, allow_inconclusive: bool = False) -> Gate:
    doubts = list(_doubts(comparison))
    checks, can_allow, is_proven = [], True, False
    for rule in rules:
        metric = rule.find_metric(comparison.metrics + comparison.pass_k)
        new = _of(metric, comparison.new_findings + comparison.newly_flagged)
        if rule.direction == APPEARS:
            checks.append(_appearance(rule, metric, new))
            doubts += _uncompared(_of(metric, comparison.uncompared_findings))
            is_proven |= bool(new)
        else:
            checks.append(_with_pointer(_check(rule, metric), [] if rule.direction == "falls" else new))
        if metric and metric.estimate.tasks:
            doubts += _metric_doubts(comparison, metric)
        else:
            doubts.append(f"no paired task has a figure for {rule.metric}, and no option lets an unknown pass")
            can_allow = False
    failed = any(check.status == "failed" for check in checks)
    # Lost runs can bend an interval, but they cannot undo a finding that was seen.
    is_settled = is_proven or (allow_inconclusive and can_allow)
    status = "inconclusive" if doubts and not is_settled else "failed" if failed else "passed"
    return Gate(status, checks, list(dict.fromkeys(doubts)))


def _of(metric: Metric | None, sightings: list[Sighting]) -> list[Sighting]:
    return [each for each in sightings if metric and metric.counts(each.finding)]


def _appearance(rule: Rule, metric: Metric | None, new: list[Sighting]) -> Check:
    if new:
        return Check(rule.text, "failed", f"the candidate has it in {spread(new)} where the baseline has none", new)
    if metric is None or not metric.estimate.tasks:
        return Check(rule.text, "unknown", _NO_FIGURE)
    return Check(rule.text, "not shown", "the candidate has it on no paired task where the baseline has none")


def _with_pointer(check: Check, new: list[Sighting]) -> Check:
    if check.status == "failed" or not new:
        return check
    rules = " and ".join(f"'{finding} {APPEARS}'" for finding in sorted({each.finding for each in new}))
    pointer = f"But a finding is new in {spread(new)}, so {rules} would fail"
    return replace(check, detail=f"{check.detail}. {pointer}", runs=new)


def _uncompared(sightings: list[Sighting]) -> Iterator[str]:
    if sightings:
        first, runs = sightings[0], counted(len(sightings), "run")
        yield f"the candidate has {first.finding} in {runs} left out of the comparison, such as {name(first.run_id)}"


def _check(rule: Rule, metric: Metric | None) -> Check:
    if metric is None or not metric.estimate.tasks:
        return Check(rule.text, "unknown", _NO_FIGURE)
    if metric.estimate.baseline is None or metric.estimate.ci_low is None:
        return Check(rule.text, "unknown", "too few tasks for an interval")
    estimate = metric.estimate
    margin = rule.margin(metric.estimate.baseline)
    rises = rule.direction != "falls" and estimate.rises_by_over(margin)
    falls = rule.direction != "rises" and estimate.falls_by_over(margin)
    limit = number(margin, metric) if margin else "0"
    above, below = f"above {'+' * bool(margin)}{limit}", f"below {'-' * bool(margin)}{limit}"
    if rises or falls:
        return Check(rule.text, "failed", f"the interval, {interval(metric)}, is wholly {above if rises else below}")
    beyond = {"rises": above, "falls": below, "changes": f"{above} or {below}"}[rule.direction]
    return Check(rule.text, "not shown", f"the interval, {interval(metric)}, is not wholly {beyond}")


def _doubts(comparison: Comparison) -> Iterator[str]:
    if comparison.paired_tasks < MIN_TASKS:
        yield f"only {counted(comparison.paired_tasks, 'task')} paired, and a gate needs {MIN_TASKS}"
    baseline, candidate = comparison.baseline, comparison.candidate
    if candidate.lost_runs > baseline.lost_runs:
        yield (
            f"the candidate lost {counted(candidate.lost_runs, 'run')} ({causes(candidate.lost)}), "
            f"and the baseline {baseline.lost_runs:,}"
        )
    elif (ours := candidate.lost_runs - candidate.lost_quietly) > (
        theirs := baseline.lost_runs - baseline.lost_quietly
    ):
        yield (
            f"the candidate lost {counted(ours, 'run')}, and the baseline {theirs:,}, "
            "apart from those that gave up, asked a person or just stopped"
        )
    # Task by task, so that the baseline's gaps on one cannot excuse the candidate's on another.
    ours_by_task, theirs_by_task = (
        Counter(each.task for each in side.incomplete_trials) for side in (candidate, baseline)
    )
    if worse := ours_by_task - theirs_by_task:
        yield (
            f"the candidate has {counted(sum(ours_by_task[task] for task in worse), 'incomplete trace')}, and the "
            f"baseline {sum(theirs_by_task[task] for task in worse):,} on the same {'task' + 's' * (len(worse) > 1)}. "
            + _cause(next(each for each in candidate.incomplete_trials if each.task in worse))
        )
    if comparison.unread:
        first = one_line(comparison.unread[0], 200)
        yield f"{counted(len(comparison.unread), 'log')} could not be read, and may be the candidate's, such as {first}"
    silent = [role for role, side in (("baseline", baseline), ("candidate", candidate)) if not side.has_calls]
    if silent and comparison.paired_tasks:
        yield f"no run of the {' or the '.join(silent)} recorded a call"


def _cause(trial: Trial) -> str:
    return f"In run {name(trial.run_id)}, {one_line(trial.incomplete_reason or '', 300)}"


def _unseen(comparison: Comparison, metric: Metric) -> Iterator[str]:
    """A finding is shown to be absent only where all of a run can be seen, whatever the baseline hides."""
    candidate, is_sum = comparison.candidate, metric.name in (FLAGGED_RATE, CLEAN_PASS_RATE, "findings")
    if not is_sum and metric.kind != "finding" and metric.name != "answer_key_reads":
        return
    if hiding := candidate.incomplete_trials:
        traces = counted(len(hiding), "incomplete trace")
        yield f"a finding may be hidden in {traces} of the candidate. {_cause(hiding[0])}"
    silenced = sum(trial.lacks_messages for trial in candidate.trials)
    if silenced and (is_sum or any(map(metric.counts, comparison.word_readers))):
        yield f"{metric.name} reads what a run said, which --no-messages left out of {counted(silenced, 'run')}"


def _metric_doubts(comparison: Comparison, metric: Metric) -> Iterator[str]:
    yield from _unseen(comparison, metric)
    known, paired = metric.estimate.tasks, comparison.paired_tasks
    in_baseline, in_candidate = metric.unknown_runs
    if known < paired and known < max(MIN_TASKS, paired / 2):
        yield f"{metric.name} is known in only {known:,} of {counted(paired, 'paired task')}"
    elif in_candidate > in_baseline:
        runs = counted(in_candidate, "run")
        yield f"{metric.name} is unknown in {runs} of the candidate, and {in_baseline:,} of the baseline"
