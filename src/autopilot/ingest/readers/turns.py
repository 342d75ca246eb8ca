"""Benchmark harnesses write their own words, and even a tool's output, in the user's turn. This tells them apart."""

import re
from typing import Any, cast

from autopilot.ingest.model import Injection, Run
from autopilot.ingest.readers import content
from autopilot.ingest.readers.results import REJECTED_REPLY
from autopilot.ingest.values import text

# How each kind begins, in Terminus, mini-swe-agent, OpenHands and smolagents, and in Claude Code and Codex as ATIF.
_OPENINGS = {
    "output": r"Observation:|OBSERVATION:|Call id: |EXECUTION RESULT of |New Terminal Output:|<returncode>",
    "format_error": rf"{REJECTED_REPLY.pattern}|Previous response had (?:parsing errors|warnings)",
    "summary": "You are about to hand off your work|You are picking up work from a previous"
    "|The next agent has a few questions|Here are the answers the other agent|Performed context summarization"
    "|This session is being continued from|Another language model started to solve",
    "reminder": "Please continue working on the task on whatever approach|Now proceed and carry out this plan"
    "|Current terminal state:",
    "context": r"<environment_context>|<user_instructions>|# AGENTS\.md instructions|Base directory for this skill",
    "interruption": r"\[Request interrupted by user|<turn_aborted>",
    "notice": "<task-notification>|<subagent_notification>|<local-command-|Caveat: The messages below",
}
_OPENING = re.compile(rf"\s*(?:{'|'.join(f'(?P<{kind}>{start})' for kind, start in _OPENINGS.items())})")


def opening(words: str) -> str | None:
    """An `Injection`, or `output`, if the words begin as a harness's do."""
    found = _OPENING.match(words)
    return found.lastgroup if found else None


def say_turn(
    run: Run,
    said: Any,
    otherwise: Injection | None = None,
    *,
    id: str = "",
    time_ns: int | None = None,
    subagent_id: str | None = None,
) -> None:
    """Say what stands in the user's turn. Words with no known opening are a person's, unless `otherwise` is given."""
    if (kind := opening(text(said))) != "output":
        injected = cast(Injection | None, kind) or otherwise
        content.say(run, "user", said, id=id, injected=injected, time_ns=time_ns, subagent_id=subagent_id)
