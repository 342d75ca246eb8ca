"""The numbers and sentences of a comparison, the same in the terminal, in Markdown and in the report."""

from collections import defaultdict
from collections.abc import Mapping
from math import floor, log10

from autopilot.compare.comparison import Comparison, Metric
from autopilot.compare.losses import LeftOut
from autopilot.text import one_line

METHOD = (
    "Trials are averaged within each task, and tasks are paired. A difference is the candidate less the baseline. "
    "Only p is adjusted for testing many metrics (Holm): the 95% intervals, the readings and gates are not adjusted. "
    '"Not shown" means that the interval spans zero, so these runs leave the question open.'
)
HEADINGS = {"outcome": "Outcome", "process": "Process", "usage": "Usage", "finding": "Share of runs with a finding"}
NAME_WIDTH = 80


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def causes(lost: Mapping[str, int]) -> str:
    return ", ".join(f"{cause}: {count:,}" for cause, count in lost.items())


def name(text: str) -> str:
    return one_line(text, NAME_WIDTH)


def number(value: float | None, metric: Metric, *, signed: bool = False) -> str:
    if value is None:
        return "-"
    places = _places(metric)
    # An interval that only just clears zero must not seem to touch it.
    if abs(value) > 1e-9 and round(value, places) == 0:
        places = -floor(log10(abs(value)))
    return f"{value:{'+' * (signed and round(value, places) != 0)}z,.{places}f}"


def interval(metric: Metric) -> str:
    low, high = metric.estimate.ci_low, metric.estimate.ci_high
    return "-" if low is None else f"{number(low, metric)} to {number(high, metric)}"


def reading(metric: Metric) -> str:
    estimate = metric.estimate
    if estimate.ci_low is None:
        return "too few tasks" if estimate.tasks else "unknown"
    return "higher" if estimate.rises_by_over() else "lower" if estimate.falls_by_over() else "not shown"


def cells(metric: Metric) -> dict[str, str]:
    estimate, p = metric.estimate, metric.p_holm
    return {
        "metric": metric.name,
        "baseline": number(estimate.baseline, metric),
        "candidate": number(estimate.candidate, metric),
        "difference": number(estimate.difference, metric, signed=True),
        "95% interval": interval(metric),
        "Holm p": "-" if p is None else "<0.001" if p < 0.001 else f"{p:.3f}",
        "tasks": f"{estimate.tasks:,}",
        "reading": reading(metric),
    }


def sections(comparison: Comparison) -> dict[str, list[Metric]]:
    """The metrics worth a row, under their headings. `notes` names the others."""
    listed: dict[str, list[Metric]] = defaultdict(list)
    pass_k = [metric for metric in comparison.pass_k if metric.name not in ("pass@1", "pass^1")]  # the pass rate
    for metric in comparison.metrics + pass_k:
        if not _absence(metric):
            listed[HEADINGS[metric.kind]].append(metric)
    return listed


def pairing(comparison: Comparison) -> str:
    baseline, candidate = comparison.baseline, comparison.candidate
    unpaired = f", {len(comparison.unpaired_tasks):,} unpaired" if comparison.unpaired_tasks else ""
    return (
        f"{counted(comparison.paired_tasks, 'task')} paired{unpaired}. "
        f"Runs counted: {baseline.counted:,} of the baseline's {baseline.runs:,}, "
        f"and {candidate.counted:,} of the candidate's {candidate.runs:,}."
    )


def notes(comparison: Comparison) -> list[str]:
    lines = []
    for absence in ("Zero in both", "Unknown"):
        if comparison.paired_tasks and (names := [m.name for m in comparison.metrics if _absence(m) == absence]):
            lines.append(f"{absence}: {', '.join(names)}.")
    if comparison.pass_k and comparison.pass_k[-1].name == "pass^1":
        lines.append("With one trial a task, pass@1 and pass^1 are the pass rate.")
    for side in (comparison.baseline, comparison.candidate):
        if side.lost:
            lines.append(f"{name(side.name)} lost {counted(side.lost_runs, 'run')} ({causes(side.lost)}).")
        if side.incomplete:
            traces = counted(side.incomplete, "incomplete trace")
            lines.append(f"{name(side.name)} has {traces}, so its counts are lower bounds.")
    return lines


def left_out(comparison: Comparison) -> dict[str, list[LeftOut]]:
    """The runs that were left out, under a line that says whose, of what and why."""
    groups: dict[tuple[str, str, str], list[LeftOut]] = defaultdict(list)
    for run in comparison.baseline.left_out + comparison.candidate.left_out:
        groups[run.variant, run.reason, "every metric" if run.left_out_of == "all" else "the pass rate"].append(run)
    return {
        f"{counted(len(runs), 'run')} of {one_line(variant, 200)} left out of {scope} ({reason})": runs
        for (variant, reason, scope), runs in groups.items()
    }


def _absence(metric: Metric) -> str | None:
    if not metric.estimate.tasks:
        return "Unknown"
    is_zero = metric.estimate.baseline == metric.estimate.candidate == 0
    return "Zero in both" if is_zero and metric.kind != "outcome" else None


def _places(metric: Metric) -> int:
    size = max(abs(metric.estimate.baseline or 0), abs(metric.estimate.candidate or 0))
    if metric.name == "cost_usd":
        return 4 if size < 1 else 2
    return 3 if metric.is_rate else 0 if size >= 1000 else 1 if size >= 100 else 2
