"""The conversation in spans, as the GenAI conventions, OpenInference, OpenLLMetry and Vercel's AI SDK record it."""

import re
from collections import Counter, defaultdict
from typing import Any

from autopilot.ingest.model import Run
from autopilot.ingest.readers import content
from autopilot.ingest.readers.otlp_spans import Span
from autopilot.ingest.readers.turns import say_turn
from autopilot.ingest.values import Record, decoded, digest, obj, objects, text

_FLATTENED = re.compile(
    r"(?:gen_ai\.(prompt|completion)|llm\.(input|output)_messages)\.(\d{1,6})\.(?:message\.)?"
    r"(role|content|contents\.\d+\.message_content\.text)"
)


class Conversation:
    """Each request repeats all before it, and a parent span repeats its child's reply. Here each is said once.

    An id comes from the words, so that spans which lie in other files agree on it.
    """

    def __init__(self, run: Run) -> None:
        self.run = run
        self._prompts: set[tuple[str, str, int]] = set()
        self._replies: Counter[str] = Counter()
        self._responses: set[tuple[str, str]] = set()

    def ask(self, span: Span, subagent: str | None) -> None:
        seen: Counter[tuple[str, str]] = Counter()
        for message in _inputs(span.attributes):
            role = str(message.get("role")).lower()
            if role not in ("system", "developer", "user", "human"):
                continue
            blocks = _blocks(message)
            seen[known := (role, text(blocks))] += 1
            if (key := (*known, seen[known])) in self._prompts:
                continue
            self._prompts.add(key)
            if role in ("user", "human"):
                say_turn(self.run, blocks, id=digest(key), time_ns=span.start_ns, subagent_id=subagent)
            else:
                content.say(self.run, "system", blocks, id=digest(key), time_ns=span.start_ns, subagent_id=subagent)

    def reply(self, span: Span, subagent: str | None, response: str | None, *, is_outer: bool) -> None:
        """An outer span's reply comes at its end, and only if no span inside it gave the same."""
        when = (is_outer and span.end_ns) or span.start_ns
        for block in replies(span.attributes):
            words = digest(span.trace_id, text(block).strip())
            if (is_outer and self._replies[words]) or (response, words) in self._responses:
                continue
            if response:
                self._responses.add((response, words))
            self._replies[words] += 1
            name = f"{words} {self._replies[words]}"
            content.say(self.run, "assistant", block, id=name, time_ns=when, subagent_id=subagent)


def replies(said: Record) -> list[Record]:
    """What the model thought and said, as content blocks."""
    messages = objects(decoded(said.get("gen_ai.output.messages"))) or _flattened(said, ("completion", "output"))[:1]
    blocks = [block for message in messages for block in _blocks(message)]
    if not blocks:
        words = said.get("ai.response.text") or said.get("ai.response.object") or said.get("ai.result.text")
        blocks = [{"type": "reasoning", "text": text(said.get("ai.response.reasoning"))}, _plain(words)]
    thought, words = (
        "\n".join(filter(None, (text(block.get("text")) for block in blocks if block.get("type") == kind)))
        for kind in ("reasoning", "text")
    )
    return [block for block in ({"type": "reasoning", "text": thought}, _plain(words)) if block["text"]]


def _inputs(said: Record) -> list[Record]:
    call = obj(decoded(said.get("ai.prompt")))  # the arguments of Vercel's `generateText`
    system = decoded(said.get("gen_ai.system_instructions")) or call.get("system")
    messages = (
        objects(decoded(said.get("gen_ai.input.messages") or said.get("ai.prompt.messages")))
        or objects(call.get("messages") or call.get("prompt"))
        or _flattened(said, ("prompt", "input"))
        or [{"role": "user", "content": call.get("prompt")}]
    )
    return [message for message in ({"role": "system", "content": system}, *messages) if _held(message)]


def _flattened(said: Record, sides: tuple[str, str]) -> list[Record]:
    """Messages that are spread over attributes such as `gen_ai.prompt.0.role`."""
    messages: dict[int, Record] = defaultdict(lambda: {"content": []})
    for key, value in said.items():
        if (found := _FLATTENED.fullmatch(key)) and (found[1] or found[2]) in sides:
            message = messages[int(found[3])]
            if found[4] == "role":
                message["role"] = value
            else:
                blocks = objects(decoded(value))
                message["content"] += blocks if blocks and all("type" in each for each in blocks) else [_plain(value)]
    return [messages[number] for number in sorted(messages)]


def _held(message: Record) -> Any:
    return message.get("parts") or message.get("content")


def _blocks(message: Record) -> list[Record]:
    held = _held(message)
    if not isinstance(held, list):
        return [_plain(held)]
    return [{"type": part.get("type"), "text": text(part.get("text", part.get("content")))} for part in objects(held)]


def _plain(words: Any) -> Record:
    return {"type": "text", "text": text(words)}
