"""Reads what a message says, from a string or from content blocks as OpenAI, Anthropic and their imitators write."""

import re
from collections.abc import Iterator
from typing import Any

from autopilot.ingest.model import Injection, Role, Run
from autopilot.ingest.values import text

_TEXT = frozenset(("text", "input_text", "output_text", "refusal"))
_THINKING = frozenset(("thinking", "reasoning", "reasoning_text", "summary_text"))
_MEDIA = frozenset(("image", "input_image", "image_url", "audio", "input_audio", "document", "file", "input_file"))
_REMINDER = re.compile(r"<(system[-_]reminder|environment_details)>.*?(?:</\1>|\Z)", re.DOTALL)


def say(
    run: Run,
    role: Role,
    content: Any,
    *,
    id: str = "",
    injected: Injection | None = None,
    time_ns: int | None = None,
    subagent_id: str | None = None,
) -> None:
    """Say a string, a block or a list of them. Calls and results among the blocks are left to the reader.

    The assistant's thinking, and the reminders in a user's turn, become messages of their own.
    """
    for at, (words, is_reasoning, reminder) in enumerate(_pieces(role, content)):
        run.say(
            role,
            words,
            id=f"{id} {at}" if id and at else id,
            is_reasoning=is_reasoning,
            injected=injected or reminder,
            time_ns=time_ns,
            subagent_id=subagent_id,
        )


def _pieces(role: Role, content: Any) -> Iterator[tuple[str, bool, Injection | None]]:
    for words, is_reasoning in _passages(content):
        if role == "user":
            at = 0
            for found in _REMINDER.finditer(words):
                yield words[at : found.start()], False, None
                yield found[0], False, "context" if found[1] == "environment_details" else "reminder"
                at = found.end()
            yield words[at:], False, None
        elif role == "assistant" and not is_reasoning and ("</think>" in words or words.lstrip()[:7] == "<think>"):
            # A chat template may have written the opening tag, and a token limit may have cut off the closing one.
            thought, _, reply = words.partition("</think>")
            before, opened, inside = thought.partition("<think>")
            if opened and before.strip():  # it speaks of the tags
                yield words, False, None
            else:
                yield inside if opened else thought, True, None
                yield reply, False, None
        else:
            yield words, is_reasoning, None


def _passages(content: Any) -> list[tuple[str, bool]]:
    """Each stretch of words or of thinking, with which it is."""
    if isinstance(content, str):
        return [(content, False)]
    found: list[tuple[list[str], bool]] = []
    for block in content if isinstance(content, list) else [content]:
        words, is_reasoning = _block(block)
        if words and found and found[-1][1] == is_reasoning:
            found[-1][0].append(words)
        elif words:
            found.append(([words], is_reasoning))
    return [("\n".join(lines), is_reasoning) for lines, is_reasoning in found]


def _block(block: Any) -> tuple[str, bool]:
    if not isinstance(block, dict):
        return block if isinstance(block, str) else "", False
    kind = str(block.get("type", "text"))
    if kind in _TEXT:
        return text(block.get("text") or block.get("refusal")), bool(block.get("thought"))
    if kind in _THINKING:
        keys = ("summary",) if block.get("redacted") else ("thinking", "reasoning", "text", "content", "summary")
        return next((text(block[key]) for key in keys if block.get(key)), ""), True
    return f"[{kind}]" if kind in _MEDIA else "", False
