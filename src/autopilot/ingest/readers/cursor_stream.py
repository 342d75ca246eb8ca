"""What `cursor-agent --print --output-format stream-json` prints.

As `cursor-stream`. It has no subagents' calls.
"""

from collections.abc import Iterator

from autopilot.ingest.model import Call, Run, Usage
from autopilot.ingest.readers import content
from autopilot.ingest.readers.pairing import Pairing
from autopilot.ingest.reading.layout import ANY, Layout
from autopilot.ingest.reading.log import Log
from autopilot.ingest.values import Record, count, digest, integer, moment, obj, text, word

_REFUSALS = {"rejected": "user", "permissionDenied": "permission", "writePermissionDenied": "permission"}
# These differ between two calls that do the same, or only repeat the command.
_BOOKKEEPING = ("toolCallId", "parsingResult", "simpleCommands")

LAYOUT = Layout(
    "type",
    read="system user assistant thinking tool_call result",
    ignored="connection retry interaction_query",
    fields="subtype session_id call_id tool_call model_call_id timestamp_ms text usage",
    inside={"message": Layout(inside={"content": Layout("type", read="text", ignored="image", fields=ANY)})},
)


def recognises(record: Record) -> bool:
    if "session_id" not in record:
        return False
    kind = record.get("type")
    if kind == "system":  # Claude Code's first line is alike, and lists its tools
        return record.get("apiKeySource") in ("login", "env", "flag") and "tools" not in record
    if kind == "result":
        return "request_id" in record and "subtype" in record and "num_turns" not in record
    if kind == "tool_call":
        return "tool_call" in record
    return kind in ("thinking", "assistant") and "timestamp_ms" in record


def read(log: Log) -> Iterator[Run]:
    sessions: dict[str, _Session] = {}
    current = None
    for line in log.records():
        if name := word(line.get("session_id")):
            current = sessions[name] = sessions.get(name) or _Session(name)
        if current:
            current.add(line)
    for session in sessions.values():
        session.flush()
        yield session.run


class _Session:
    def __init__(self, name: str) -> None:
        self.run = Run(name, "cursor-stream", harness="cursor", session_id=name)
        self._pairing = Pairing(self.run)
        self._calls: dict[str, Call] = {}
        self._pieces: list[str] = []  # of a thought or a reply that comes a few words at a time
        self._is_thought = False

    def add(self, line: Record) -> None:
        run, kind, words = self.run, line.get("type"), obj(line, "message").get("content")
        run.saw(when := moment(line.get("timestamp_ms")))
        if kind == "thinking" or (kind == "assistant" and when and "model_call_id" not in line):
            if self._is_thought != (kind == "thinking"):
                self.flush()
            self._is_thought = kind == "thinking"
            self._pieces.append(text(words or line.get("text")))
        elif kind == "assistant":
            if not self._is_thought and text(words).strip().startswith("".join(self._pieces).strip()):
                self._pieces = []  # here they are again, whole
            self.flush()
            content.say(run, "assistant", words, time_ns=when)
        elif kind == "user":
            self.flush()
            content.say(run, "user", words, time_ns=when)
            run.outcome = None
        elif kind == "tool_call":
            self.flush()
            self._tool(line, when)
        elif kind == "result":
            self.flush()
            self._end(line)
        elif line.get("subtype") == "init":
            run.cwd, run.model_id = word(line.get("cwd")), word(line.get("model"))

    def flush(self) -> None:
        self.run.say("assistant", "".join(self._pieces), is_reasoning=self._is_thought, time_ns=self.run.end_ns)
        self._pieces = []

    def _tool(self, line: Record, when: int | None) -> None:
        held = obj(line, "tool_call")
        key = next((key for key in held if key.endswith("ToolCall") or key == "function"), next(iter(held), ""))
        body, call_id = obj(held, key), f"{line.get('model_call_id')} {line.get('call_id')}"
        name, args = key.removesuffix("ToolCall"), body.get("args")
        if key == "function":
            name, args = str(body.get("name")), body.get("arguments")
        elif isinstance(args, dict):
            args = {key: value for key, value in args.items() if key not in _BOOKKEEPING}
        known = str(line.get("call_id"))
        call = self._calls.get(known)
        if not call or (call.output is not None and "result" not in body):
            call = self._calls[known] = self._pairing.ask(name, args, known, when, id=call_id)
            call.kind = "edit" if name == "delete" else None
        call.args = args or call.args
        if "result" in body and self._pairing.answer(known, "", None, when):
            _ended(call, obj(body, "result"))

    def _end(self, result: Record) -> None:
        run, usage = self.run, obj(result, "usage")
        run.outcome = "failed" if result.get("is_error") or result.get("subtype") != "success" else "completed"
        if not run.calls and not run.messages:  # `--output-format json` prints this line alone
            run.implies_calls = True
            run.say("assistant", word(result.get("result")))
        if usage and all(item.id != digest(result) for item in run.usage[-1:]):
            read, written = count(usage.get("cacheReadTokens")), count(usage.get("cacheWriteTokens"))
            tokens = count(usage.get("inputTokens")) + read + written, count(usage.get("outputTokens"))
            run.usage.append(Usage(digest(result), run.model_id, *tokens, read, written, is_total=True))


def _ended(call: Call, result: Record) -> None:
    """A result has one object, whose key says how the call ended."""
    how = next((key for key, value in result.items() if isinstance(value, dict)), None)
    body = obj(result, str(how))
    call.ok, call.refused_by = how == "success" if how else None, _REFUSALS.get(str(how))
    if body.keys() & {"stdout", "stderr", "exitCode"}:
        call.output = word(body.get("interleavedOutput")) or text([body.get("stdout"), body.get("stderr")])
        if result.get("isBackground"):
            call.ok = None
        else:
            call.exited(integer(body.get("exitCode")))
            call.ok = call.ok and how == "success"
    else:
        call.output = text(next((body[key] for key in ("content", "message", "error", "reason") if key in body), body))
    if call.name == "task":
        call.spawned = word(body.get("agentId"))
