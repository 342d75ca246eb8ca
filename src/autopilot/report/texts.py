"""What the page holds of a run for its story. The texts that a search covers are plain, so a search parses nothing."""

from typing import Any

import orjson

from autopilot.report.timeline import Timeline

# Control characters, which no printable text holds. Without `<`, no text can end the script element that holds it.
_LESS_THAN, _NEXT_SECTION, _NEXT_TEXT = "\x9c", "\x9e", "\x9f"


def run_text(run: Timeline) -> str:
    """Its commands, its outputs, its messages with its last words, and then the rest as JSON."""
    searched = (
        [step.input for step in run.steps],
        [step.output for step in run.steps],
        [*(message.text for message in run.messages), run.final_text],
    )
    rest = {
        "steps": [_step(run, idx) for idx in range(len(run.steps))],
        "messages": [message[:-1] for message in run.messages],
        "facts": list(run.facts()),
    }
    texts = (_NEXT_TEXT.join(section).replace("<", _LESS_THAN) for section in searched)
    return _NEXT_SECTION.join([*texts, as_json(rest)])


def as_json(value: Any) -> str:
    """Safe in a script element, and as a section."""
    return orjson.dumps(value).decode().replace("<", "\\u003c").replace(_NEXT_SECTION, "\\u009e")


def _step(run: Timeline, idx: int) -> list[Any]:
    """Its status and its tool, then what only some steps have."""
    step, edits = run.steps[idx], run.edits.get(idx, [])
    shows_change = bool(edits) and all(edit.added or edit.removed for edit in edits)
    extras = {
        "subagent": step.subagent_id,
        "isPoll": step.is_poll,
        "edits": list(map(list, edits)),
        "plan": list(map(list, run.plans.get(idx, []))),
        "args": "" if shows_change else step.arguments,
    }
    present = {name: value for name, value in extras.items() if value}
    return [step.status, step.tool, *[present] * bool(present)]
