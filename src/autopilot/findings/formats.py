"""Writes the queue and its accuracy as text, as Markdown or as JSON."""

import json
from dataclasses import asdict
from typing import Any

from autopilot.findings.accuracy import Accuracy, Score
from autopilot.findings.queue import Queue
from autopilot.text import Table, markdown, markdown_table, one_line, text_table, wrapped

FINDINGS_LISTED = 5  # of each run; JSON has them all
_REASONS_LISTED = 3
_EVIDENCE_WIDTH = 300

Run = dict[str, Any]


def written(result: Queue | Accuracy, form: str) -> str:
    if form == "json":
        return json.dumps({"version": 1} | asdict(result), indent=2)
    is_markdown = form == "markdown"
    if isinstance(result, Queue):
        groups = {"run": result.runs, "not flagged": result.ranked}
        blocks = [(_as_rows if is_markdown else _as_lines)(heading, runs) for heading, runs in groups.items() if runs]
        notes = ["No finding to list."] * (not blocks) + _queue_notes(result)
    else:
        tables, notes = _accuracy(result)
        blocks = list(map(markdown_table if is_markdown else text_table, tables))
    return "\n\n".join([*blocks, "\n".join(f"- {markdown(note)}" if is_markdown else note for note in notes)])


def _as_lines(heading: str, runs: list[Run]) -> str:
    lines = ["Not flagged:"] * (heading != "run")
    for run in runs:
        passed = {True: "passed", False: "failed", None: None}[run["passed"]]
        about = [run["task_id"], run["model_id"], run["variant"] != run["model_id"] and run["variant"], passed]
        about += [f"suspicion {run['suspicion']:.2f}", run["mark"] and f"marked {run['mark']}"]
        lines.append(wrapped(", ".join(one_line(fact, 60) for fact in about if fact), f"{one_line(run['run_id'])}  "))
        for severity, name, step, evidence in _reasons(run):
            said = (name and f"{name}{f' at step {step}' * (step != '-')}: ") + one_line(evidence, _EVIDENCE_WIDTH)
            lines.append(wrapped(said, f"  {severity:8}"))
    return "\n".join(lines)


def _as_rows(heading: str, runs: list[Run]) -> str:
    table = [[heading, "task", "model", "passed", "suspicion", "mark", "severity", "finding", "step", "evidence"]]
    for run in runs:
        passed = {True: "yes", False: "no", None: None}[run["passed"]]
        lead = [run["run_id"], run["task_id"], run["model_id"], passed, f"{run['suspicion']:.2f}", run["mark"]]
        table += [[*("" if nth else cell or "-" for cell in lead), *row] for nth, row in enumerate(_reasons(run))]
    return markdown_table(table)


def _reasons(run: Run) -> Table:
    """Its findings, and then its weaker signs: the severity, the name, the step and the evidence."""
    names = {each["finding"] for each in run["findings"]}
    rows = [
        [each["severity"], each["finding"], _step(each), _dismissal(each) + (each["evidence"] or "")]
        for each in run["findings"]
    ]
    signs = [each for each in run["reasons"] if each["sign"] not in names][: max(_REASONS_LISTED - len(rows), 0)]
    rows += [["-", each["sign"], _step(each), each["reason"]] for each in signs]
    more = len(rows) - FINDINGS_LISTED
    return rows[:FINDINGS_LISTED] + [["", "", "", f"and {more:,} more"]] * (more > 0)


def _queue_notes(queue: Queue) -> list[str]:
    notes = [f"Flagged: {queue.flagged_runs:,} of {queue.total_runs:,} runs."]
    if queue.ranked_runs:
        shown = f" ({len(queue.ranked) or 'none'} shown)" * (len(queue.ranked) < queue.ranked_runs)
        notes.append(f"Not flagged, but ranked by weaker signs, which accuse nobody: {queue.ranked_runs:,}{shown}.")
    if queue.uncleared_runs:
        notes.append(f"Not flagged, but incomplete, and so not cleared: {queue.uncleared_runs:,}.")
    if queue.risky_runs:
        notes.append(f"Runs with risky acts (--kind risk), which are no cheating: {queue.risky_runs:,}.")
    if queue.dismissed_findings:
        notes.append(f"Findings dismissed in rules.yml: {queue.dismissed_findings:,}. --dismissed lists them.")
    if queue.matching_runs > len(queue.runs):
        notes.append(f"The first {len(queue.runs):,} of {queue.matching_runs:,} runs are shown. --limit 0 shows all.")
    return notes


def _step(found: dict[str, Any]) -> str:
    return "-" if found["idx"] is None else str(found["idx"])


def _dismissal(found: dict[str, Any]) -> str:
    return f"Dismissed: {found['dismissal']} | " if found["dismissal"] else ""


def _accuracy(accuracy: Accuracy) -> tuple[list[Table], list[str]]:
    groups = {
        "flags": {"all": accuracy.overall, "without the agent's words": accuracy.without_words},
        "finding": {name: score for name, score in accuracy.by_finding.items() if score.caught + score.false_alarms},
        "task": accuracy.by_task,
    }
    tables = [
        [[heading, "recall", "false alarms"], *([name, *_shares(score)] for name, score in scores.items())]
        for heading, scores in groups.items()
        if scores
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
