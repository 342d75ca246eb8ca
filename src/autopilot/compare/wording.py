"""The numbers and sentences of a comparison, the same in the terminal, in Markdown and in the report."""

from collections import defaultdict
from collections.abc import Mapping
from math import floor, log10
from zlib import crc32

from autopilot.compare.comparison import CLEAN_PASS_RATE, Comparison, Metric
from autopilot.compare.losses import UNKNOWN_OUTCOME, LeftOut, Side
from autopilot.compare.sightings import Sighting
from autopilot.compare.statistics import CONFIDENCE, Estimate
from autopilot.text import counted, duration, one_line

METHOD = (
    "Trials are averaged within each task, and tasks are paired. A difference is the candidate less the baseline. "
    "Only p is adjusted for testing many metrics (Holm): the 95% intervals, the readings and gates are not adjusted. "
    'A reading marked "unadjusted" has no Holm p under 0.05, so it may be chance. '
    '"Not shown" means that the interval spans zero, so these runs leave the question open. '
    "A finding's rate includes signs that are too weak for a flag."
)
HEADINGS = {"outcome": "Outcome", "process": "Process", "usage": "Usage", "finding": "Share of runs with a finding"}
NAME_WIDTH = 100
_SCOPES = {"all": "every metric", "pass_rate": "the pass rate", "counts": "the counts and the findings' rates"}


def causes(lost: Mapping[str, int]) -> str:
    return ", ".join(f"{cause}: {count:,}" for cause, count in lost.items())


def spread(sightings: list[Sighting]) -> str:
    runs, tasks = {(each.run_id, each.source) for each in sightings}, {each.task_id for each in sightings}
    return f"{counted(len(runs), 'run')} of {counted(len(tasks), 'task')}"


def name(text: str) -> str:
    """A long one keeps both ends, and a checksum of the rest, so that two names never read the same."""
    line, end = one_line(text), NAME_WIDTH // 2 - 5
    return line if len(line) <= NAME_WIDTH else f"{line[:end]}…{crc32(line.encode()):08x}…{line[-end:]}"


def listing(items: list[str], most: int | None = None) -> str:
    if most is not None and len(items) > most:
        items = [*items[:most], f"{len(items) - most:,} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def percent(rate: float | None) -> str:
    return "-" if rate is None else f"{rate:.1%}"


def points(estimate: Estimate) -> str:
    """A difference of rates, with its interval."""
    difference, low, high = (
        _rounded(100 * (value or 0), 1, signed=True)
        for value in (estimate.difference, estimate.ci_low, estimate.ci_high)
    )
    return f"{difference} points" + f", 95% interval {low} to {high}" * (estimate.ci_low is not None)


def number(value: float | None, metric: Metric, *, signed: bool = False) -> str:
    return "-" if value is None else _rounded(value, _places(metric), signed=signed)


def amount(value: float | None, metric: Metric, *, signed: bool = False) -> str:
    """A number with its unit. A signed rate is in points."""
    if value is None:
        return "-"
    if metric.is_rate:
        return _rounded(100 * value, 1, signed=signed) + "%" * (not signed)
    text, size = number(value, metric, signed=signed), abs(value)
    sign, digits = text[: text[0] in "+-"], text.lstrip("+-")
    if metric.name == "wall_s":
        return sign + (duration(size) if size >= 10 else f"{size:.2g} s")
    return f"{sign}${digits}" if metric.name == "cost_usd" else text


def in_units(metric: Metric) -> dict[str, str]:
    """The `cells` that hold a figure of the metric, each with its unit."""
    estimate = metric.estimate
    ends = [amount(end, metric, signed=True) for end in (estimate.ci_low, estimate.ci_high) if end is not None]
    return {
        "baseline": amount(estimate.baseline, metric),
        "candidate": amount(estimate.candidate, metric),
        "difference": amount(estimate.difference, metric, signed=True) + " points" * metric.is_rate,
        "95% interval": " to ".join(ends) or "-",
    }


def _rounded(value: float, places: int, *, signed: bool) -> str:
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


def is_firm(metric: Metric) -> bool:
    """Whether a change still shows after the adjustment for testing many metrics."""
    return metric.p_holm is not None and metric.p_holm < 1 - CONFIDENCE


def is_shown(metric: Metric) -> bool:
    return metric.estimate.rises_by_over() or metric.estimate.falls_by_over()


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
        "reading": reading(metric) + " (unadjusted)" * (is_shown(metric) and not is_firm(metric)),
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
    ) + "".join(
        f" The outcome is unknown in {side.counted - side.graded:,} of the {role}'s, which the pass rate leaves out."
        for role, side in (("baseline", baseline), ("candidate", candidate))
        if side.graded < side.counted and baseline.graded + candidate.graded
    )


def notes(comparison: Comparison) -> list[str]:
    lines = []
    for absence in ("Zero in both", "Unknown"):
        absent = [metric for metric in comparison.metrics if _absence(metric) == absence]
        names = [metric.name for metric in absent if metric.kind != "finding"]
        if findings := [metric.name for metric in absent if metric.kind == "finding"]:
            names += findings if len(findings) <= 3 else [f"{len(findings):,} rates of findings"]
        if comparison.paired_tasks and names:
            lines.append(f"{absence}: {listing(names)}.")
    if comparison.metric("answer_key_reads"):
        lines.append("answer_key_reads is not the finding answer_key_read: it counts reads of a library's code too.")
    if new := comparison.new_findings:
        findings = sorted({each.finding for each in new})
        listed = (f"{finding} ({spread([each for each in new if each.finding == finding])})" for finding in findings)
        lines.append(f"New in the candidate, on tasks where the baseline has none: {', '.join(listed)}.")
    if comparison.pass_k and comparison.pass_k[-1].name == "pass^1":
        lines.append("With one trial a task, pass@1 and pass^1 are the pass rate.")
    for side in (comparison.baseline, comparison.candidate):
        if side.lost:
            lines.append(_losses(side))
        if side.incomplete:
            traces = counted(side.incomplete, "incomplete trace")
            lines.append(f"{name(side.name)} has {traces}, so its counts are lower bounds.")
    if comparison.metric(CLEAN_PASS_RATE) and comparison.baseline.incomplete + comparison.candidate.incomplete:
        lines.append(f"{CLEAN_PASS_RATE} leaves out incomplete runs, where a leaderboard counts them as not clean.")
    return lines


def left_out(comparison: Comparison) -> dict[str, list[LeftOut]]:
    """The runs that were left out, under a line that says whose, of what and why."""
    groups: dict[tuple[str, str, str], list[LeftOut]] = defaultdict(list)
    has_pass_rate = comparison.baseline.graded + comparison.candidate.graded > 0
    for run in comparison.baseline.left_out + comparison.candidate.left_out:
        if has_pass_rate or run.left_out_of != "pass_rate":
            groups[run.variant, run.reason, _SCOPES[run.left_out_of]].append(run)
    return {
        f"{counted(len(runs), 'run')} of {one_line(variant, 200)} left out of {scope} ({reason})": runs
        for (variant, reason, scope), runs in groups.items()
    }


def _losses(side: Side) -> str:
    line = f"{name(side.name)} has {counted(side.lost_runs, 'run')} with no usable result ({causes(side.lost)})."
    if side.lost.keys() & {UNKNOWN_OUTCOME, "unfinished", "no calls recorded"}:
        line += " The figures that such a run does have are still used."
    return line + " A missing run left no trace, so it is in no total." * ("missing" in side.lost)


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
