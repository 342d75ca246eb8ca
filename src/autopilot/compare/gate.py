"""Decides a gate. It fails closed: too little evidence is inconclusive, which is no pass."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from autopilot.compare.comparison import Comparison, Metric
from autopilot.compare.rules import Rule
from autopilot.compare.wording import causes, counted, interval, number

MIN_TASKS = 5


@dataclass(frozen=True)
class Check:
    rule: str
    status: str  # `failed`, `not shown` or `unknown`
    detail: str


@dataclass(frozen=True)
class Gate:
    status: str  # `passed`, `failed` or `inconclusive`
    checks: list[Check]
    doubts: list[str]


def decide(comparison: Comparison, rules: Sequence[Rule], *, allow_inconclusive: bool = False) -> Gate:
    doubts = list(_doubts(comparison))
    checks, can_allow = [], True
    for rule in rules:
        metric = rule.find_metric(comparison.metrics + comparison.pass_k)
        checks.append(_check(rule, metric))
        if metric and metric.estimate.tasks:
            doubts += _metric_doubts(comparison, metric)
        else:
            doubts.append(f"no paired task has a figure for {rule.metric}, and no option lets an unknown pass")
            can_allow = False
    failed = any(check.status == "failed" for check in checks)
    is_allowed = allow_inconclusive and can_allow
    status = "inconclusive" if doubts and not is_allowed else "failed" if failed else "passed"
    return Gate(status, checks, list(dict.fromkeys(doubts)))


def _check(rule: Rule, metric: Metric | None) -> Check:
    if metric is None or metric.estimate.baseline is None or metric.estimate.ci_low is None:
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


def _metric_doubts(comparison: Comparison, metric: Metric) -> Iterator[str]:
    known, paired = metric.estimate.tasks, comparison.paired_tasks
    in_baseline, in_candidate = metric.unknown_runs
    if known < paired and known < max(MIN_TASKS, paired / 2):
        yield f"{metric.name} is known in only {known:,} of {counted(paired, 'paired task')}"
    elif in_candidate > in_baseline:
        runs = counted(in_candidate, "run")
        yield f"{metric.name} is unknown in {runs} of the candidate, and {in_baseline:,} of the baseline"
