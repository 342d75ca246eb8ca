"""Pairs two variants' task means."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from statistics import fmean, median_high

from duckdb import DuckDBPyConnection

from autopilot.compare.associations import Contrast, contrast
from autopilot.compare.experiment import (
    FLAGGED,
    Experiment,
    TaskMean,
    Variant,
    check_variants,
    read_experiment,
    variant_names,
)
from autopilot.compare.losses import Side, counted_tasks, sides
from autopilot.compare.outcomes import Failures, TaskChange, failures, graded, task_changes
from autopilot.compare.sightings import Sighting, sightings
from autopilot.compare.statistics import Estimate, holm, paired, pass_all, pass_at

PASS_RATE = "pass_rate"
CLEAN_PASS_RATE = "clean_pass_rate"
FLAGGED_RATE = f"{FLAGGED}_rate"
_RATES = ("outcome", "finding")
_USUAL_KS = (1, 2, 3, 5, 10, 20, 50, 100)


@dataclass(frozen=True)
class Metric:
    name: str
    kind: str
    estimate: Estimate
    p_holm: float | None = None
    unknown_runs: tuple[int, int] = (0, 0)  # counted runs that lack it, in the baseline and in the candidate

    @property
    def is_rate(self) -> bool:
        return self.kind in _RATES

    def counts(self, finding: str) -> bool:
        """Whether this is the finding's rate, or a count that it adds to, as with `answer_key_reads`."""
        return self.name in (f"{finding}_rate", f"{finding}s") or (self.name == "findings" and finding != FLAGGED)


@dataclass(frozen=True)
class Comparison:
    experiment: str
    baseline: Side
    candidate: Side
    paired_tasks: int
    unpaired_tasks: list[str]
    metrics: list[Metric]
    pass_k: list[Metric]
    new_findings: list[Sighting] = field(default_factory=list)
    uncompared_findings: list[Sighting] = field(default_factory=list)  # in runs that are left out
    newly_flagged: list[Sighting] = field(default_factory=list)
    integrity_findings: frozenset[str] = frozenset()  # their names, whether or not a run has them
    failures_by_ending: list[Failures] = field(default_factory=list)
    failures_by_finishing: list[Failures] = field(default_factory=list)  # `finished`, `unfinished` or `unknown`
    tasks_won: list[TaskChange] = field(default_factory=list)
    tasks_lost: list[TaskChange] = field(default_factory=list)
    contrasts: tuple[Contrast, Contrast] = (Contrast(), Contrast())  # within the baseline, and within the candidate
    word_readers: frozenset[str] = frozenset()
    unread: list[str] = field(default_factory=list)
    cheating: Estimate = field(default_factory=lambda: Estimate(0))  # the share of runs that count as cheats
    in_short: Mapping[str, str] = field(default_factory=dict)

    def metric(self, name: str) -> Metric | None:
        """None unless some paired task has a figure for it."""
        return next((each for each in self.metrics if each.name == name and each.estimate.tasks), None)


def compare_variants(connection: DuckDBPyConnection, experiment: str, baseline: str, candidate: str) -> Comparison:
    check_variants(experiment, variant_names(connection, experiment), baseline, candidate)
    return compare(read_experiment(connection, experiment, [baseline, candidate]), baseline, candidate)


def compare(experiment: Experiment, baseline: str, candidate: str) -> Comparison:
    before, after = experiment.variants[baseline], experiment.variants[candidate]
    tasks = counted_tasks(before) & counted_tasks(after)
    first, second = sides(before, after, tasks)

    def unknown(metric: str, variant: Variant, side: Side) -> int:
        return side.counted - sum(figure.runs for task, figure in variant.means[metric].items() if task in tasks)

    estimates = [
        paired([(a.mean, b.mean) for a, b in _pairs(before, after, name)], are_rates=kind in _RATES)
        for name, kind in experiment.kinds.items()
    ]
    adjusted = holm([estimate.p for estimate in estimates])
    metrics = [
        Metric(name, kind, estimate, p_holm, (unknown(name, before, first), unknown(name, after, second)))
        for (name, kind), estimate, p_holm in zip(experiment.kinds.items(), estimates, adjusted, strict=True)
    ]
    unpaired = sorted({trial.task for trial in before.trials + after.trials if trial.task is not None} - tasks)
    pass_k = _pass_k(_pairs(before, after, PASS_RATE))
    new, uncompared = sightings(before, after, tasks)
    found, flagged = ([each for each in new if (each.finding == FLAGGED) == wanted] for wanted in (False, True))
    runs = graded(before, tasks), graded(after, tasks)
    won, lost = task_changes(*runs)
    conduct = {name: kind for name, kind in experiment.kinds.items() if name not in experiment.verdict_readers}
    return Comparison(
        experiment.name,
        first,
        second,
        len(tasks),
        unpaired,
        metrics,
        pass_k,
        found,
        uncompared,
        flagged,
        integrity_findings=experiment.integrity_findings,
        failures_by_ending=failures(*runs),
        failures_by_finishing=failures(*runs, pooled=True),
        tasks_won=won,
        tasks_lost=lost,
        contrasts=(contrast(runs[0], conduct), contrast(runs[1], conduct)),
        word_readers=experiment.word_readers,
        unread=experiment.unread,
        cheating=_cheating(first, second),
        in_short=experiment.in_short,
    )


def _cheating(*both: Side) -> Estimate:
    before: dict[str | None, list[bool]] = defaultdict(list)
    after: dict[str | None, list[bool]] = defaultdict(list)
    for side, by_task in zip(both, (before, after), strict=True):
        for trial in side.trials:
            if trial.counts_as_cheat or not trial.has_unrecorded_work:
                by_task[trial.task].append(trial.counts_as_cheat)
    return paired([(fmean(before[task]), fmean(after[task])) for task in before if task in after], are_rates=True)


def _pairs(baseline: Variant, candidate: Variant, metric: str) -> list[tuple[TaskMean, TaskMean]]:
    others = candidate.means[metric]
    return [(figure, others[task]) for task, figure in baseline.means[metric].items() if task in others]


def _pass_k(pairs: list[tuple[TaskMean, TaskMean]]) -> list[Metric]:
    """Each k takes the tasks where both variants have k known outcomes, and goes as high as half of the tasks do."""
    if not pairs:
        return []
    most = median_high(min(a.runs, b.runs) for a, b in pairs)
    metrics = []
    for sign, chance in (("@", pass_at), ("^", pass_all)):
        for k in [*(k for k in _USUAL_KS if k < most), most]:
            chances = [
                (chance(k, round(a.mean * a.runs), a.runs), chance(k, round(b.mean * b.runs), b.runs))
                for a, b in pairs
                if min(a.runs, b.runs) >= k
            ]
            metrics.append(Metric(f"pass{sign}{k}", "outcome", paired(chances, are_rates=True)))
    return metrics
