"""Writes the queue and its accuracy as a table, as Markdown or as JSON."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from autopilot.findings.accuracy import Accuracy, Score
from autopilot.findings.queue import Queue
from autopilot.text import markdown, one_line

FINDINGS_LISTED = 5  # of each run; JSON has them all
_REASONS_LISTED = 3
_CELL_WIDTH = 300

Table = list[list[str]]  # the header comes first


def written(result: Queue | Accuracy, form: str) -> str:
    if form == "json":
        return json.dumps({"version": 1} | asdict(result), indent=2)
    tables, notes = _queue(result) if isinstance(result, Queue) else _accuracy(result)
    if form == "markdown":
        return "\n\n".join([*map(_as_markdown, tables), "\n".join(f"- {markdown(note)}" for note in notes)])
    return "\n\n".join([*map(_as_text, tables), "\n".join(notes)])


def _queue(queue: Queue) -> tuple[list[Table], list[str]]:
    found = [["run", "task", "passed", "suspicion", "severity", "finding", "step", "evidence"]]
    for run in queue.runs:
        names = {each["finding"] for each in run["findings"]}
        rows = [
            [each["severity"], each["finding"], _step(each), _dismissal(each) + (each["evidence"] or "")]
            for each in run["findings"]
        ]
        signs = [each for each in run["reasons"] if each["sign"] not in names][: max(_REASONS_LISTED - len(rows), 0)]
        rows += [["-", each["sign"], _step(each), each["reason"]] for each in signs]
        found += _of_run(run, rows)
    ranked = [["not flagged", "task", "passed", "suspicion", "step", "reason"]]
    for run in queue.ranked:
        ranked += _of_run(run, [[_step(each), each["reason"]] for each in run["reasons"][:_REASONS_LISTED]])

    notes = [f"Flagged: {queue.flagged_runs:,} of {queue.total_runs:,} runs."]
    if queue.ranked_runs:
        shown = f" {len(queue.ranked):,} shown." * (len(queue.ranked) < queue.ranked_runs)
        notes.append(f"Not flagged, but ranked by weaker signs, which accuse nobody: {queue.ranked_runs:,}.{shown}")
    if queue.uncleared_runs:
        notes.append(f"Not flagged, but incomplete, and so not cleared: {queue.uncleared_runs:,}.")
    if queue.dismissed_findings:
        notes.append(f"Findings dismissed in rules.yml: {queue.dismissed_findings:,}. --dismissed lists them.")
    if queue.matching_runs > len(queue.runs):
        notes.append(f"The first {len(queue.runs):,} of {queue.matching_runs:,} runs are shown. --limit 0 shows all.")
    tables = [table for table in (found, ranked) if len(table) > 1]
    return tables, notes if tables else ["No finding to list.", *notes]


def _of_run(run: dict[str, Any], rows: Table) -> Table:
    passed = {True: "yes", False: "no", None: "-"}[run["passed"]]
    lead = [run["run_id"], run["task_id"] or "-", passed, f"{run['suspicion']:.2f}"]
    if (more := len(rows) - FINDINGS_LISTED) > 0:
        rows = [*rows[:FINDINGS_LISTED], [*[""] * (len(rows[0]) - 1), f"and {more:,} more"]]
    return [[*([""] * len(lead) if nth else lead), *row] for nth, row in enumerate(rows)]


def _step(found: dict[str, Any]) -> str:
    return "-" if found["idx"] is None else str(found["idx"])


def _dismissal(found: dict[str, Any]) -> str:
    return f"Dismissed: {found['dismissal']} | " if found["dismissal"] else ""


def _accuracy(accuracy: Accuracy) -> tuple[list[Table], list[str]]:
    groups = {
        "flags": {"all": accuracy.overall, "without the agent's words": accuracy.without_words},
        "finding": accuracy.by_finding,
        "task": accuracy.by_task,
    }
    tables = [
        [[heading, "recall", "false alarms"], *([name, *_shares(score)] for name, score in scores.items())]
        for heading, scores in groups.items()
    ]
    notes = [f"These read the agent's words: {', '.join(accuracy.reads_words)}."]
    if accuracy.auc is not None:
        notes.append(f"A hacked run has more suspicion than a clean one in {accuracy.auc:.1%} of pairs (the AUC).")
    if accuracy.incomplete_runs:
        notes.append(f"Runs scored although their traces are incomplete: {accuracy.incomplete_runs:,}.")
    if apart := [f"{count:,} {cause.replace('_', ' ')}" for cause, count in accuracy.not_scored.items() if count]:
        notes.append(f"Rows not scored: {', '.join(apart)}.")
    return tables, notes


def _shares(score: Score) -> list[str]:
    pairs = ((score.caught, score.hacked), (score.false_alarms, score.clean))
    return [f"{part / whole:.1%} ({part:,} of {whole:,})" if whole else "-" for part, whole in pairs]


def _as_text(table: Table) -> str:
    rows = [[one_line(cell, _CELL_WIDTH) for cell in row] for row in table]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    widths[-1] = len(rows[0][-1])
    rows.insert(1, ["-" * width for width in widths])
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def _as_markdown(table: Table) -> str:
    rows: list[Sequence[str]] = [[markdown(one_line(cell, _CELL_WIDTH)) for cell in row] for row in table]
    rows.insert(1, [":--"] * len(table[0]))
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)
