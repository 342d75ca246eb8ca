"""Writes a comparison as a table, as Markdown or as JSON."""

import json
import textwrap
from collections.abc import Callable, Iterable
from dataclasses import asdict
from typing import Any

from autopilot.compare import wording
from autopilot.compare.comparison import Comparison, Metric
from autopilot.compare.gate import Gate
from autopilot.compare.losses import LeftOut, Side
from autopilot.text import markdown

RUNS_LISTED = 10  # for each variant and reason, which keeps Markdown far below the 65,536 characters of a PR comment
_WIDTH = 110
_WORDS = ("metric", "reading")  # columns that are aligned left


def as_table(comparison: Comparison, gate: Gate | None = None) -> str:
    lines = [_title(comparison, str), wording.pairing(comparison)]
    if sections := [list(map(wording.cells, metrics)) for metrics in wording.sections(comparison).values()]:
        header = {column: column for column in sections[0][0]}
        rows = [header, *(row for section in sections for row in section)]
        widths = {column: max(len(row[column]) for row in rows) for column in header}
        sections[0][:0] = [header, {column: "-" * width for column, width in widths.items()}]
        for section in sections:
            lines.append("")
            for row in section:
                padded = (f"{cell:{'<' if column in _WORDS else '>'}{widths[column]}}" for column, cell in row.items())
                lines.append("  ".join(padded).rstrip())
    lines += ["", *map(_wrapped, wording.notes(comparison))]
    for heading, runs in wording.left_out(comparison).items():
        lines += [f"{heading}:", *(f"  {run}" for run in _listed(runs))]
    lines += ["", _wrapped(wording.METHOD)]
    if gate:
        lines += ["", f"Gate: {gate.status}", *(f"  {line}" for line in _gate_lines(gate))]
    return "\n".join(lines)


def as_markdown(comparison: Comparison, gate: Gate | None = None) -> str:
    blocks = [f"### {_title(comparison, markdown)}"]
    if gate:
        blocks += [f"**Gate: {gate.status}**", _bullets(_gate_lines(gate))]
    blocks.append(wording.pairing(comparison))
    if metrics := [metric for section in wording.sections(comparison).values() for metric in section]:
        columns = list(wording.cells(metrics[0]))
        rows = [columns, [":--" if column in _WORDS else "--:" for column in columns], *map(_markdown_row, metrics)]
        blocks.append("\n".join(f"| {' | '.join(row)} |" for row in rows))
    blocks.append(_bullets(wording.notes(comparison)))
    if groups := wording.left_out(comparison):
        blocks.append("<details><summary>Runs left out</summary>")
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
        "paired_tasks": comparison.paired_tasks,
        "unpaired_tasks": comparison.unpaired_tasks,
        "runs": {"baseline": _runs(baseline), "candidate": _runs(candidate)},
        "metrics": list(map(_figures, comparison.metrics)),
        "pass_k": list(map(_figures, comparison.pass_k)),
        "left_out": list(map(asdict, baseline.left_out + candidate.left_out)),
        "gate": asdict(gate) if gate else None,
        "method": wording.METHOD,
    }
    return json.dumps(document, indent=2, allow_nan=False)


def _runs(side: Side) -> dict[str, Any]:
    return {"recorded": side.runs, "counted": side.counted, "incomplete": side.incomplete, "lost": side.lost}


def _figures(metric: Metric) -> dict[str, Any]:
    return {"name": metric.name, **asdict(metric.estimate), "p_holm": metric.p_holm, "reading": wording.reading(metric)}


def _title(comparison: Comparison, escape: Callable[[str], str]) -> str:
    names = comparison.experiment, comparison.candidate.name, comparison.baseline.name
    return "{}: {} (candidate) against {} (baseline)".format(*(escape(wording.name(name)) for name in names))


def _gate_lines(gate: Gate) -> list[str]:
    lines = [f"{check.status}: '{check.rule}': {check.detail}" for check in gate.checks]
    if gate.status != "inconclusive":
        return lines + [f"allowed: {doubt}" for doubt in gate.doubts]
    remedy = "Supply what is missing. With --allow-inconclusive, the intervals that exist decide alone."
    return [*lines, *(f"inconclusive: {doubt}" for doubt in gate.doubts), remedy]


def _listed(runs: list[LeftOut]) -> list[str]:
    lines = [
        f"run {wording.name(run.run_id)}" + (f" of task {wording.name(run.task_id)}" if run.task_id else "")
        for run in runs[:RUNS_LISTED]
    ]
    return lines + [f"and {len(runs) - RUNS_LISTED:,} more, which --format json lists"] * (len(runs) > RUNS_LISTED)


def _markdown_row(metric: Metric) -> list[str]:
    row = wording.cells(metric) | {"metric": f"`{metric.name}`"}
    if row["reading"] in ("higher", "lower"):
        row |= {column: f"**{row[column]}**" for column in ("difference", "reading")}
    return list(row.values())


def _bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {markdown(line)}" for line in lines)


def _wrapped(text: str) -> str:
    return textwrap.fill(text, _WIDTH, break_long_words=False, break_on_hyphens=False)
