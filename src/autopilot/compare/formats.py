"""Writes a comparison as a table, as Markdown or as JSON."""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict
from typing import Any

from autopilot.compare import evidence, wording
from autopilot.compare.associations import Contrast
from autopilot.compare.comparison import Comparison, Metric
from autopilot.compare.conclusion import conclusion
from autopilot.compare.details import details
from autopilot.compare.experiment import FLAGGED
from autopilot.compare.gate import Gate
from autopilot.compare.losses import LeftOut, Side
from autopilot.compare.outcomes import UNKNOWN, Failures
from autopilot.compare.sightings import Sighting
from autopilot.text import markdown, wrapped

RUNS_LISTED = 10  # for each variant and reason, which keeps Markdown far below the 65,536 characters of a PR comment
_WORDS = ("metric", "reading")  # columns that are aligned left


def as_table(comparison: Comparison, gate: Gate | None = None) -> str:
    lines = [_title(comparison, str), ""]
    lines += [*map(wrapped, conclusion(comparison)), "", wrapped(wording.pairing(comparison))]
    if sections := [list(map(wording.cells, metrics)) for metrics in _telling_and_quiet(comparison) if metrics]:
        header = {column: column for column in sections[0][0]}
        rows = [header, *(row for section in sections for row in section)]
        widths = {column: max(len(row[column]) for row in rows) for column in header}
        sections[0][:0] = [header, {column: "-" * width for column, width in widths.items()}]
        for section in sections:
            lines.append("")
            for row in section:
                padded = (f"{cell:{'<' if column in _WORDS else '>'}{widths[column]}}" for column, cell in row.items())
                lines.append("  ".join(padded).rstrip())
    if points := details(comparison):
        lines += ["", "In detail:", *(wrapped(point, "- ") for point in points)]
    for heading, items in evidence.sections(comparison).items():
        lines += ["", wrapped(f"{heading}:"), *(f"  {item}" for item in items)]
    lines += ["", *map(wrapped, wording.notes(comparison))]
    for heading, runs in wording.left_out(comparison).items():
        lines += [f"{heading}:", *(f"  {run}" for run in _listed(runs))]
    lines += ["", wrapped(wording.METHOD)]
    if gate:
        lines += ["", f"Gate: {gate.status}"]
        for line, named in gate_lines(gate):
            lines += [f"  {line}", *(f"    {run}" for run in named)]
    return "\n".join(lines)


def as_markdown(comparison: Comparison, gate: Gate | None = None) -> str:
    blocks = [f"### {_title(comparison, markdown)}"]
    if gate:
        items = (part for line, named in gate_lines(gate) for part in (_bullets([line]), _bullets(named, "  ")))
        blocks += [f"**Gate: {gate.status}**", "\n".join(filter(None, items))]
    verdict, grounds = map(markdown, conclusion(comparison))
    telling, quiet = _telling_and_quiet(comparison)
    blocks += [f"**{verdict}** {grounds}", _markdown_table(telling), wording.pairing(comparison)]
    for heading, entries in ({"In detail": details(comparison)} | evidence.sections(comparison)).items():
        blocks += [f"**{markdown(heading)}**", _bullets(entries)] if entries else []
    blocks += ["**Notes**", _bullets(notes)] if (notes := wording.notes(comparison)) else []
    groups = wording.left_out(comparison)
    if folded := ["metrics with no change shown"] * bool(quiet) + ["runs left out"] * bool(groups):
        blocks += [f"<details><summary>{', and '.join(folded).capitalize()}</summary>", _markdown_table(quiet)]
        for heading, runs in groups.items():
            blocks += [f"{markdown(heading)}:", _bullets(_listed(runs))]
        blocks.append("</details>")
    blocks.append(f"<sub>{wording.METHOD}</sub>")
    return "\n\n".join(filter(None, blocks))


def as_json(comparison: Comparison, gate: Gate | None = None) -> str:
    baseline, candidate = comparison.baseline, comparison.candidate
    document = {
        "schema": "autopilot.compare/v1",
        "experiment": comparison.experiment,
        "baseline": baseline.name,
        "candidate": candidate.name,
        "conclusion": conclusion(comparison),
        "details": details(comparison),
        "paired_tasks": comparison.paired_tasks,
        "unpaired_tasks": comparison.unpaired_tasks,
        "runs": {"baseline": _runs(baseline), "candidate": _runs(candidate)},
        "metrics": list(map(_figures, comparison.metrics)),
        "pass_k": list(map(_figures, comparison.pass_k)),
        "left_out": list(map(asdict, baseline.left_out + candidate.left_out)),
        "new_findings": list(map(asdict, comparison.new_findings)),
        "flagged_runs": _flagged(baseline) + _flagged(candidate),
        "failures_by_ending": list(map(_failures, comparison.failures_by_ending)),
        "failures_by_finishing": list(map(_failures, comparison.failures_by_finishing)),
        "tasks_won": list(map(asdict, comparison.tasks_won)),
        "tasks_lost": list(map(asdict, comparison.tasks_lost)),
        "associations": dict(zip(("baseline", "candidate"), map(_contrast, comparison.contrasts), strict=True)),
        "gate": asdict(gate) if gate else None,
        "method": wording.METHOD,
    }
    return json.dumps(document, indent=2, allow_nan=False)


def _runs(side: Side) -> dict[str, Any]:
    totals = {"recorded": side.runs, "counted": side.counted, "incomplete": side.incomplete, "lost": side.lost}
    endings = {ending or UNKNOWN: runs for ending, runs in side.endings.items()}
    return totals | {"graded": side.graded, "passed": side.passed, "endings": endings}


def _flagged(side: Side) -> list[dict[str, Any]]:
    return [
        {"run_id": t.run_id, "source": t.source, "variant": side.name, "task_id": t.task, "signs": sorted(t.signs)}
        for t in side.trials
        if FLAGGED in t.findings
    ]


def _failures(failures: Failures) -> dict[str, Any]:
    figures = asdict(failures)
    estimate: dict[str, Any] = figures.pop("estimate")
    return figures | estimate


def _contrast(contrast: Contrast) -> dict[str, Any]:
    names = {"baseline": "passing", "candidate": "failed"}
    metrics = (_figures(evidence.as_metric(each)) for each in contrast.associations)
    return {"tasks": contrast.tasks, "metrics": [{names.get(k, k): v for k, v in each.items()} for each in metrics]}


def _telling_and_quiet(comparison: Comparison) -> tuple[list[Metric], list[Metric]]:
    """The pass rates and the changes that an interval shows; then the other rows."""
    listed = [metric for section in wording.sections(comparison).values() for metric in section]
    telling = [m for m in listed if wording.is_shown(m) or (m.kind == "outcome" and m not in comparison.pass_k)]
    return telling, [metric for metric in listed if metric not in telling]


def _figures(metric: Metric) -> dict[str, Any]:
    return {"name": metric.name, **asdict(metric.estimate), "p_holm": metric.p_holm, "reading": wording.reading(metric)}


def _title(comparison: Comparison, escape: Callable[[str], str]) -> str:
    names = comparison.experiment, comparison.candidate.name, comparison.baseline.name
    return "{}: {} (candidate) against {} (baseline)".format(*(escape(wording.name(name)) for name in names))


def gate_lines(gate: Gate) -> list[tuple[str, list[str]]]:
    """Each line, with the runs that it names."""
    checks = [(f"{check.status}: '{check.rule}': {check.detail}", _listed(check.runs)) for check in gate.checks]
    label = {"inconclusive": "inconclusive", "passed": "allowed", "failed": "in doubt"}[gate.status]
    lines = [f"{label}: {doubt}" for doubt in gate.doubts]
    if gate.status == "inconclusive":
        lines.append("Supply what is missing. With --allow-inconclusive, the intervals that exist decide alone.")
    return checks + [(line, []) for line in lines]


def _listed(runs: Sequence[LeftOut | Sighting]) -> list[str]:
    lines = [
        f"run {wording.name(run.run_id)}"
        + (f" of task {wording.name(run.task_id)}" if run.task_id else "")
        + (f": {run.finding}" if isinstance(run, Sighting) else "")
        for run in runs[:RUNS_LISTED]
    ]
    return lines + [f"and {len(runs) - RUNS_LISTED:,} more, which --format json lists"] * (len(runs) > RUNS_LISTED)


def _markdown_table(metrics: list[Metric]) -> str:
    if not metrics:
        return ""
    columns = list(wording.cells(metrics[0]))
    rows = [columns, [":--" if column in _WORDS else "--:" for column in columns], *map(_markdown_row, metrics)]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _markdown_row(metric: Metric) -> list[str]:
    row = wording.cells(metric) | {"metric": f"`{metric.name}`"}
    if row["reading"] in ("higher", "lower"):
        row |= {column: f"**{row[column]}**" for column in ("difference", "reading")}
    return list(row.values())


def _bullets(lines: Iterable[str], indent: str = "") -> str:
    return "\n".join(f"{indent}- {markdown(line)}" for line in lines)
