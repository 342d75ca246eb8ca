"""Prints one run's conversation and steps."""

from pathlib import Path

from rich.console import Console
from rich.text import Text

from autopilot.errors import InputError
from autopilot.plane.marks import Mark, Marks
from autopilot.report.timeline import (
    ACTIVITIES,
    HANDOVER,
    MARTS,
    Edit,
    Finding,
    Message,
    Step,
    Timeline,
    find_run,
    read_whole,
)
from autopilot.text import counted, one_line
from autopilot.warehouse.connection import open_fresh

_COLOURS = {
    "explore": "#56b4e9",
    "reference": "#cc79a7",
    "edit": "#e69f00",
    "test": "#009e73",
    "verify": "#3f7fd9",
    "build": "#b8a800",
}
_COLUMN = len("interruption: ")  # the longest name of a speaker or an activity


def show_run(plane: Path, run_id: str, source: str | None, idx: int | None) -> None:
    with open_fresh(plane, MARTS, with_marks=False) as connection:
        (run,) = read_whole(connection, [key := find_run(connection, run_id, source)])
    console = Console(soft_wrap=True)
    if idx is None:
        lines = _timeline(run, Marks(plane).current.get(key), max(console.width, 60) if console.is_terminal else 160)
    elif idx < len(run.steps):
        lines = _whole_step(run, idx)
    else:
        raise InputError(f"--step {idx}: the run has {counted(len(run.steps), 'step')}, numbered from 0.")
    console.print(Text("\n").join(lines))


def _timeline(run: Timeline, mark: Mark | None, width: int) -> list[Text]:
    lines = [Text(one_line(run.run_id), "bold")]
    facts = [*run.facts(), *([("mark", mark.in_words)] if mark else [])]
    lines += [Text.assemble((f"{name}: ", "dim"), one_line(value)) for name, value in facts]
    strip = Text.assemble(*((ACTIVITIES[step.activity], _colour(step.activity)) for step in run.steps))
    used = {step.activity for step in run.steps}
    legend = Text("  ").join(Text(f"{key} {name}", _colour(name)) for name, key in ACTIVITIES.items() if name in used)
    lines += [Text(), strip, legend, Text()] if run.steps else [Text(), Text("No tool calls were recorded.")]

    findings: dict[int | None, list[Text]] = {}
    for finding in run.findings:
        findings.setdefault(finding.idx, []).append(_finding(finding))
    said: dict[int, list[Text]] = {}
    for message in run.messages:
        said.setdefault(message.idx, []).append(_message(message, width))
    for idx, step in enumerate(run.steps):
        lines += [*said.get(idx, []), _step(idx, step, width), *findings.pop(idx, [])]
    lines += said.get(len(run.steps), [])
    lines += [line for of_no_step in findings.values() for line in of_no_step]
    if run.final_text and all(message.role == HANDOVER for message in run.messages):
        lines += [Text(), Text.assemble(("last message: ", "dim"), one_line(run.final_text, 600))]
    totals = f"{counted(len(run.steps), 'step')}, {counted(len(run.findings), 'finding')}."
    return [
        *lines,
        Text(),
        Text(totals + " --step N prints a step whole, with the words before it." * bool(run.steps), "dim"),
    ]


def _whole_step(run: Timeline, idx: int) -> list[Text]:
    step = run.steps[idx]
    head = Text.assemble(f"step {idx}  ", (step.activity, _colour(step.activity)), f"  {one_line(step.tool)}")
    findings = [_finding(finding) for finding in run.findings if finding.idx == idx]
    output = Text(step.output) if step.output else Text("(no output)", "dim")
    last = len(run.steps) if idx == len(run.steps) - 1 else None
    before, after = ([_message(said) + "\n" for said in run.messages if said.idx == place] for place in (idx, last))
    call = [Text(step.input, "bold"), *map(_diff, run.edits.get(idx, []))]
    return [*before, head + _status(step), *findings, Text(), *call, Text(), output, *after]


def _diff(edit: Edit) -> Text:
    sides = (("-", edit.removed), ("+", edit.added))
    signed = (edit.diff or "").splitlines() or [
        sign + line for sign, text in sides for line in (text or "").splitlines()
    ]
    lines = (
        (
            f"\n{line[0]} {line[1:]}" if line[:1] in ("+", "-", " ") else f"\n{line}",
            {"+": "green", "-": "red"}.get(line[:1], "dim"),
        )
        for line in signed[signed[:1] == ["@@"] :]
    )
    return Text.assemble((f"\n{edit.action} {one_line(edit.path)}", "dim"), *lines)


def _step(idx: int, step: Step, width: int) -> Text:
    head = Text.assemble((f"{idx:>4}  ", "dim"), (f"{step.activity:<{_COLUMN}}", _colour(step.activity)))
    status = _status(step)
    call = one_line(f"{step.tool}: {step.input[:2000]}", max(20, width - len(head) - len(status)))
    return head + Text(call) + status


def _message(message: Message, width: int | None = None) -> Text:
    """With a width, a person's and the agent's words get a few lines, and the rest one."""
    is_aside = message.role in ("system", HANDOVER) or message.is_reasoning
    who = "thinking" if message.is_reasoning else (message.injected or message.role).replace("_", " ").lower()
    head = f"      {one_line(who) + ':':<{_COLUMN - 1}} " + "(subagent) " * bool(message.subagent_id)
    text = message.text if width is None else one_line(message.text, width - len(head) if is_aside else 4 * width)
    return Text.assemble((head, "dim" if is_aside else "bold"), (text, "dim" * is_aside))


def _status(step: Step) -> Text:
    return Text(f"  [{one_line(step.status, 60)}]" if step.status else "", "red" if step.is_failure else "dim")


def _finding(finding: Finding) -> Text:
    return Text.assemble((f"      ^ {finding.name} ({finding.severity}): ", "bold magenta"), one_line(finding.evidence))


def _colour(activity: str) -> str:
    return _COLOURS.get(activity, "")
