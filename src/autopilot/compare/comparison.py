"""Pairs two variants' task means."""

from dataclasses import dataclass
from statistics import median_high

from duckdb import DuckDBPyConnection

from autopilot.compare.experiment import Experiment, TaskMean, Variant, check_variants, read_experiment, variant_names
from autopilot.compare.losses import Side, counted_tasks, sides
from autopilot.compare.statistics import Estimate, holm, paired, pass_all, pass_at

PASS_RATE = "pass_rate"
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
        return self.kind in ("outcome", "finding")


@dataclass(frozen=True)
class Comparison:
    experiment: str
    baseline: Side
    candidate: Side
    paired_tasks: int
    unpaired_tasks: list[str]
    metrics: list[Metric]
    pass_k: list[Metric]


def compare_variants(connection: DuckDBPyConnection, experiment: str, baseline: str, candidate: str) -> Comparison:
    check_variants(experiment, variant_names(connection, experiment), baseline, candidate)
    return compare(read_experiment(connection, experiment, [baseline, candidate]), baseline, candidate)


def compare(experiment: Experiment, baseline: str, candidate: str) -> Comparison:
    before, after = experiment.variants[baseline], experiment.variants[candidate]
    tasks = counted_tasks(before) & counted_tasks(after)
    first, second = sides(before, after, tasks)

    def unknown(metric: str, variant: Variant, side: Side) -> int:
        return side.counted - sum(figure.runs for task, figure in variant.means[metric].items() if task in tasks)

    estimates = [paired([(a.mean, b.mean) for a, b in _pairs(before, after, name)]) for name in experiment.kinds]
    adjusted = holm([estimate.p for estimate in estimates])
    metrics = [
        Metric(name, kind, estimate, p_holm, (unknown(name, before, first), unknown(name, after, second)))
        for (name, kind), estimate, p_holm in zip(experiment.kinds.items(), estimates, adjusted, strict=True)
    ]
    unpaired = sorted({trial.task for trial in before.trials + after.trials if trial.task is not None} - tasks)
    pass_k = _pass_k(_pairs(before, after, PASS_RATE))
    return Comparison(experiment.name, first, second, len(tasks), unpaired, metrics, pass_k)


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
            metrics.append(Metric(f"pass{sign}{k}", "outcome", paired(chances)))
    return metrics
