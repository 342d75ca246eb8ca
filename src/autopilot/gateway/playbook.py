"""What the scripted runtime is to play. Whether each call succeeds is left to the clamp and the fixtures."""

from http import HTTPStatus
from typing import Any

from autopilot.errors import InputError
from autopilot.gateway.setup import Refusal
from autopilot.gateway.store import Session
from autopilot.preflight.loading.suite import Suite

_IDLE: dict[str, Any] = {"tool_calls": [], "model_tokens": None, "paths": [], "status": "failed", "final_text": None}


def playbook(suite: Suite, session: Session) -> dict[str, Any] | None:
    """A run that cannot be played is the suite's fault and not the candidate's, so it is no 400."""
    if not session.scripted:
        return None
    if session.case_id is None:
        return _IDLE
    try:
        bundle = suite.scripted(session.case_id, session.scripted)[0]
        if bundle.trace:
            raise InputError("it is a trace, and only results can be played")
    except InputError as error:
        raise Refusal(HTTPStatus.CONFLICT, f"the scripted runtime cannot play {session.case_id}: {error}") from None
    if session.run > len(bundle.results):
        return _IDLE
    result, tokens = bundle.results[session.run - 1], bundle.tokens()
    share, extra = divmod(tokens or 0, len(bundle.results))
    return {
        "tool_calls": [{"tool": call.tool, "args": call.args or {}} for call in result.tool_calls or ()],
        "model_tokens": None if tokens is None else share + (extra if session.run == 1 else 0),
        "paths": bundle.paths_touched,
        "status": result.status or "completed",
        "final_text": result.final_text,
    }
