"""Tells a person's words from what Claude Code, Codex, pi and Gemini CLI write in a person's turn."""

import re
from collections.abc import Iterator
from typing import Any

from autopilot.ingest.model import Injection, Run
from autopilot.ingest.readers import content
from autopilot.ingest.values import objects

_ELEMENTS: dict[Injection, str] = {
    "context": """environment_context user_instructions recommended_plugins skill session_context hook_context
        ide_opened_file ide_selection ide_diagnostics user-prompt-submit-hook session-start-hook hook_prompt
        goal_context codex_internal_context user-memory-input""",
    "reminder": "system-reminder system_instruction system-instruction local-command-caveat",
    "summary": "state_snapshot",
    "interruption": "turn_aborted",
    "notice": """task-notification bash-notification agent-notification subagent_notification teammate-message
        local-command-stdout local-command-stderr bash-input bash-stdout bash-stderr user_shell_command user_action""",
}
_TAGS = {tag: kind for kind, tags in _ELEMENTS.items() for tag in tags.split()}
_ELEMENT = re.compile(rf"\s*<({'|'.join(_TAGS)})(?: [^>]*)?>.*?</\1>", re.DOTALL)
# From one of these to its end, a block is the harness's.
_OPENINGS: dict[Injection, str] = {
    "context": r"# AGENTS\.md instructions\b|Base directory for this skill: |This is the Gemini CLI\. We are setting up"
    r"|Here is the user's editor context",
    "reminder": r"Caveat: The messages below were generated|System: Please continue\.|Stop hook feedback:"
    r"|Autopilot checked this turn\b",
    "summary": r"This session is being continued from a previous|Another language model started to solve this",
    "interruption": r"\[Request interrupted by user",
    "format_error": r"Warning: apply_patch was requested via",
    "notice": r"Warning: The maximum number of unified exec|Warning: Your account was flagged|Tool loaded\.\Z",
}
_OPENING = {kind: re.compile(rf"\s*(?:{how})") for kind, how in _OPENINGS.items()}
_COMMAND = re.compile(r"<command-(name|args)>(.*?)</command-\1>", re.DOTALL)
_REQUEST = "## My request for Codex:"
_ATTACHED = "--- Content from referenced files ---"

Piece = tuple[Any, Injection | None]


def say(
    run: Run,
    turn: Any,
    *,
    id: str = "",
    injected: Injection | None = None,
    time_ns: int | None = None,
    subagent_id: str | None = None,
) -> None:
    """Say a user's turn. No person speaks to a subagent: its brief is context that its parent wrote."""
    pieces: list[tuple[list[Any], Injection | None]] = []
    for block, kind in _pieces(turn):
        if pieces and not kind and not pieces[-1][1]:
            pieces[-1][0].append(block)
        else:
            pieces.append(([block], kind))
    for at, (blocks, kind) in enumerate(pieces):
        kind = kind or injected or ("context" if subagent_id else None)
        own = id and f"{id}/{at}"
        content.say(
            run, "system" if kind else "user", blocks, id=own, injected=kind, time_ns=time_ns, subagent_id=subagent_id
        )


def _pieces(turn: Any) -> Iterator[Piece]:
    blocks = [{"text": turn}] if isinstance(turn, str) else objects(turn if isinstance(turn, list) else [turn])
    for at, block in enumerate(blocks):
        if not isinstance(words := block.get("text"), str):
            yield block, None
            continue
        own, mark, attached = words.partition(_ATTACHED)
        yield from _split(own)
        if mark:
            yield "\n".join([mark + attached, *(str(rest.get("text", "")) for rest in blocks[at + 1 :])]), "context"
            return


def _split(words: str) -> Iterator[Piece]:
    at = 0
    while element := _ELEMENT.match(words, at):
        # Claude Code follows a notification with advice on it.
        at = len(words) if element[1].endswith("-notification") else element.end()
        yield words[element.start() : at], _TAGS[element[1]]
    if not (words := words[at:].strip()):
        return
    if words.startswith(("<command-name>", "<command-message>")):
        yield _command(words)
    elif words.startswith(("# Context from my IDE", "# Files mentioned by the user")) and _REQUEST in words:
        context, _, request = words.partition(_REQUEST)
        yield from ((context, "context"), (request, None))
    else:
        yield words, next((kind for kind, opening in _OPENING.items() if opening.match(words)), None)


def _command(wrapper: str) -> Piece:
    """A slash command that prompts the model, as it was typed. One such as `/model opus` only works the harness."""
    parts = dict(_COMMAND.findall(wrapper))
    args = parts.get("args", "").strip()
    if "name" in parts and (wrapper.startswith("<command-message>") or " " in args):
        return f"{parts['name']} {args}", None
    return wrapper, "notice"
