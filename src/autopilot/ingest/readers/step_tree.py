"""Makes a run of a tracing service's tree of steps, where each request to a model repeats the conversation so far."""

import ast
import re
from collections import Counter
from typing import Any, Literal

from msgspec import Struct

from autopilot.ingest.model import Call, Run, Usage
from autopilot.ingest.readers.message_list import (
    SPEAKERS,
    calls_in,
    note_error,
    plain,
    replies_in,
    say_closing,
    speak,
)
from autopilot.ingest.readers.repeated_calls import UNREAD_CALL, RepeatedCalls
from autopilot.ingest.readers.results import read_ending
from autopilot.ingest.reading.layout import is_work
from autopilot.ingest.sealing.tools import KINDS
from autopilot.ingest.values import Record, decoded, dumps, obj, objects, text

_A_CALL = rb"(?:(?:tool|function)[_-]?calls?|tool[_-]?use)"
# A call in any provider's form, in compact JSON: under a key of that name, or as a block of that type.
_ASKS = re.compile(rb'"%b":\[?\{"|"type":"%b"' % (_A_CALL, _A_CALL), re.IGNORECASE)
_MAX_LITERAL = 1 << 20
_MCP_RESULT = {"content", "isError", "is_error", "structuredContent"}


class Step(Struct):
    id: str
    parent: str | None
    kind: Literal["model", "tool", "other"]
    name: str
    start_ns: int | None
    end_ns: int | None
    input: Any
    output: Any
    error: str | None = None
    usage: Usage | None = None
    model: str | None = None


def grow(run: Run, steps: list[Step]) -> None:
    """Only the innermost steps count, as one that wraps others repeats their words and tokens."""
    steps.sort(key=lambda step: step.start_ns or 0)
    by_id = {step.id: step for step in steps}
    wrappers = _above(by_id, [step for step in steps if step.kind == "model"])
    totals = _above(by_id, [step for step in steps if step.usage])
    requests = {step.id for step in steps if step.kind == "model" and step.id not in wrappers}
    root = next((step for step in steps if step.parent not in by_id), None)
    owners, parents = _owners(by_id), {step.parent for step in steps}
    run.subagents = list(dict.fromkeys(filter(None, (owners[step.id] for step in steps if step.id in requests))))
    subagents, talk, asked = set(run.subagents), _Talk(run), 0
    repeated = None if any(step.kind == "tool" for step in steps) else RepeatedCalls(run)
    unmarked: Counter[str] = Counter()
    if root and root.kind != "tool" and root.id not in requests:
        opening = _given(root.input)
        first = next((_given(step.input) for step in steps if step.id in requests), [])
        stated = {message["role"] for message in first}
        talk.hear([message for message in opening if message["role"] not in stated], root.start_ns, None)
    for step in steps:
        run.saw(step.start_ns)
        run.saw(step.end_ns)
        owner = owners[step.id] if owners[step.id] in subagents else None
        if step.usage and step.id not in totals:
            run.usage.append(step.usage)
        if step.id in requests:
            run.model_id = run.model_id or (None if owner else step.model)
            talk.hear(_given(step.input), step.start_ns, owner)
            if repeated:
                repeated.hear(_history(run, step.input), step.start_ns)
            replies = _replies(step.output)
            talk.say(replies, step.end_ns, owner)
            if repeated:
                repeated.ask(replies, step.end_ns)
                if _ASKS.search(dumps(step.output)) and not any(map(calls_in, replies)):
                    run.lacks(*UNREAD_CALL)
            asked += sum(len(calls_in(reply)) for reply in replies) or bool(_ASKS.search(dumps(step.output)))
        elif step.kind == "tool":
            say_closing(run, step.name, step.input, step.start_ns, owner)
            run.calls.append(call := _call(step))
            call.subagent_id, call.spawned = owner, step.id if step.id in subagents else None
        elif step.id not in parents and KINDS.get(step.name.lower()) == "shell" and is_work(_arguments(step.input)):
            unmarked[step.name] += 1
    if repeated:
        repeated.close()
        unmarked -= Counter(call.name for call in run.calls)
    for name in unmarked:
        run.lacks("unrecorded_calls", f"the step {name}, which is not marked as a tool")
    if root and root.kind != "tool":
        run.outcome = run.outcome or ("failed" if root.error else None)
        if not any(message.role == "assistant" for message in run.messages):
            talk.say(_replies(root.output)[-1:], root.end_ns, None)
    if asked > len(run.calls) and not repeated:
        run.lacks("unrecorded_calls", f"the model asked for {asked} calls, and the trace has {len(run.calls)}")
    elif not requests and not run.calls:
        run.lacks("unrecorded_calls", "the trace has no step of a model or a tool")


class _Talk:
    """Says each message once, however many requests repeat it."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._said: Counter[tuple[str | None, str, str]] = Counter()

    def hear(self, messages: list[Record], when: int | None, owner: str | None) -> None:
        heard: Counter[tuple[str | None, str, str]] = Counter()
        for message in messages:
            heard[key := self._key(message, owner)] += 1
            if key[2] and heard[key] > self._said[key]:
                self.say([message], when, owner)

    def say(self, messages: list[Record], when: int | None, owner: str | None) -> None:
        for message in messages:
            self._said[self._key(message, owner)] += 1
            speak(self._run, message, when, owner)

    @staticmethod
    def _key(message: Record, owner: str | None) -> tuple[str | None, str, str]:
        speak(alone := Run(""), message)
        return owner, message["role"], "\n".join(said.text for said in alone.messages if not said.is_reasoning)


def _above(by_id: dict[str, Step], steps: list[Step]) -> set[str]:
    found: set[str] = set()
    for step in steps:
        while step.parent in by_id and step.parent not in found:
            found.add((step := by_id[step.parent]).id)
    return found


def _owners(by_id: dict[str, Step]) -> dict[str, str | None]:
    """The nearest tool above each step. A tool that asks a model is a subagent."""
    owners: dict[str, str | None] = {}
    for step in by_id.values():
        path, owner = [], None
        while step.id not in owners:
            path.append(step.id)
            owners[step.id] = None
            if (parent := by_id.get(step.parent or "")) is None or parent.kind == "tool":
                owner = parent.id if parent else None
                break
            step = parent
        else:
            owner = owners[step.id]
        owners |= dict.fromkeys(path, owner)
    return owners


def flat(value: Any) -> list[Record]:
    """LangChain has a list for each prompt of a batch, and lets a message be a pair."""
    items = value if isinstance(value, list) else [value]
    found = []
    for item in items:
        if isinstance(item, list) and len(item) == 2 and isinstance(item[0], str):
            found.append({"role": item[0], "content": item[1]})
        else:
            found += objects(item if isinstance(item, list) else [item])
    return found


def _message(record: Record) -> Record:
    """Gemini and OpenTelemetry's conventions give a message `parts`, of which this takes the words."""
    if "content" not in record and (parts := objects(record.get("parts"))):
        said = [part for part in parts if part.get("type", "text") in ("text", "thinking", "reasoning")]
        blocks = [part | {"text": part.get("text") or part.get("content")} for part in said]
        role = "assistant" if record.get("role") == "model" else record.get("role", "user")
        record = {"role": role, "content": blocks}
    return plain(record)


def _given(value: Any) -> list[Record]:
    return [
        message for message in map(_message, _sent(value)) if message["role"] in SPEAKERS and message.get("content")
    ]


def _history(run: Run, value: Any) -> list[Record]:
    """All the messages of a request, with their calls and results."""
    records = _sent(value)
    messages = [_message(record) for record in records]
    if any(not calls_in(read) and _ASKS.search(dumps(raw)) for raw, read in zip(records, messages, strict=True)):
        run.lacks(*UNREAD_CALL)
    return messages


def _sent(value: Any) -> list[Record]:
    record = obj(value)
    if record and "role" not in record:
        keys = ("messages", "contents", "prompt", "prompts", "input", "question", "query")
        value = next((record[key] for key in keys if record.get(key)), None)
    if isinstance(value, str) or (isinstance(value, list) and all(isinstance(item, str) for item in value)):
        value = {"role": "user", "content": value}
    system = {"role": "system", "content": record.get("system") or record.get("instructions")}
    return [system, *flat(value)]


def _replies(value: Any) -> list[Record]:
    if isinstance(value, dict):
        generations = [
            obj(one, "message") or {"role": "assistant", "content": one.get("text")}
            for one in flat(value.get("generations"))
        ]
        generations += [obj(one, "content") for one in objects(value.get("candidates"))[:1]]
        keys = ("messages", "message", "output", "text", "content", "answer")
        whole = [value] if "parts" in value else replies_in(value)
        value = generations or whole or next((value[key] for key in keys if value.get(key)), None)
    if isinstance(value, str):
        value = {"role": "assistant", "content": value}
    found = []
    for record in flat(value):
        if "toolName" in record:
            record = {"role": "assistant", "content": [record | {"type": "tool-call"}]}
        elif record.get("type") in ("text", "thinking", "tool_use"):
            record = {"role": "assistant", "content": [record]}
        found.append(_message(record))
    return [message for message in found if message["role"] in ("assistant", "call")]


def _call(step: Step) -> Call:
    args, output = _arguments(step.input), step.output
    if obj(output).keys() == {"output"}:
        output = output["output"]
    result = plain(obj(output))
    if result["role"] == "tool" or (objects(result.get("content")) and obj(output).keys() <= _MCP_RESULT):
        output = result.get("content")
    call = Call(step.name, args, step.id, start_ns=step.start_ns, end_ns=step.end_ns)
    call.output = step.error if output in (None, {}) else text(output)
    if step.error is not None or result.get("status") == "error" or result.get("isError") or result.get("is_error"):
        call.ok = False
    if KINDS.get(call.name.lower()) == "shell":
        read_ending(call)
    note_error(call)
    return call


def _arguments(given: Any) -> Any:
    """A tool's own arguments, out of the wrappings of whatever recorded them."""
    args = _literal(given)
    if obj(args).keys() == {"args", "kwargs"} and isinstance(args["args"], list):  # of a decorated function
        if not args["args"]:
            args = args["kwargs"]
        elif len(args["args"]) == 1 and not args["kwargs"]:
            args = args["args"][0]
    if obj(args).keys() == {"input"} and isinstance(inner := decoded(_literal(args["input"])), dict | str):
        args = inner
    return args.get("args") if obj(args).get("type") == "tool_call" else args


def _literal(value: Any) -> Any:
    """LangChain records a tool's arguments as Python prints them."""
    if isinstance(value, str) and value[:1] == "{" and len(value) <= _MAX_LITERAL:
        try:
            return decoded(dumps(ast.literal_eval(value)).decode())
        except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
            pass
    return value
