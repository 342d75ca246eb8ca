"""pi's sessions, and the events that `pi --mode json` prints. Every branch of a session was run, so all count.

As `pi`. Commands that the person ran do not count.
"""

import re
from collections.abc import Iterator

from autopilot.ingest.model import Injection, Run, Usage
from autopilot.ingest.readers import content, prompts
from autopilot.ingest.readers.pairing import Pairing
from autopilot.ingest.reading.layout import ANY, Layout, is_work
from autopilot.ingest.reading.log import Log
from autopilot.ingest.values import Record, count, digest, moment, number, obj, objects, text, word

_ENDINGS = {"stop": "completed", "aborted": "interrupted", "error": "failed", "length": "failed"}
_INJECTED: dict[str, Injection] = {
    **dict.fromkeys(("custom", "custom_message", "hookMessage"), "context"),
    **dict.fromkeys(("compaction", "compactionSummary", "branch_summary", "branchSummary"), "summary"),
}
_PROGRESS = ("message_start", "message_update")
_EXECUTION = ("tool_execution_start", "tool_execution_end")
_COMPACTED = ("compaction_end", "auto_compaction_end")

_MESSAGE = Layout(
    "role",
    read="assistant toolResult user system custom hookMessage branchSummary compactionSummary",
    ignored="bashExecution",  # the person ran it
    fields="api provider model usage stopReason timestamp errorMessage responseId toolCallId toolName isError details",
    inside={"content": Layout("type", read="text thinking toolCall", ignored="image", fields=ANY)},
)
LAYOUT = Layout(
    "type",
    read="session message message_end turn_end agent_end compaction branch_summary custom_message usage "
    + " ".join((*_PROGRESS, *_EXECUTION, *_COMPACTED)),
    ignored="""model_change thinking_level_change label session_info agent_start agent_settled turn_start queue_update
        tool_execution_update compaction_start auto_compaction_start auto_retry_start auto_retry_end""",
    fields="""id parentId timestamp details data summary content result toolCallId toolName args toolResults
        assistantMessageEvent""",
    inside={"message": _MESSAGE, "messages": _MESSAGE},
)


def recognises(record: Record) -> bool:
    if record.get("type") in ("message", "message_end", *_PROGRESS):
        return "stopReason" in obj(record, "message")
    return record.get("type") == "session" and "id" in record and ("cwd" in record or "timestamp" in record)


def read(log: Log) -> Iterator[Run]:
    session = None
    for line in log.records():
        if line.get("type") == "session":
            if session and line.get("id") != session.run.run_id:
                session.run.damaged_lines = log.take_damage()
                yield session.finished()
                session = None
            session = session or _Session(line)
        elif session or "message" in line:
            session = session or _Session({"id": digest(line)})
            session.add(line)
    if session:
        yield session.finished()


class _Session:
    def __init__(self, header: Record) -> None:
        name = word(header.get("id")) or digest(header)
        self.run = run = Run(name, "pi", harness="pi", session_id=name, cwd=word(header.get("cwd")), shares=[name])
        run.model_id = word(header.get("modelId"))
        run.saw(moment(header.get("timestamp")))
        if parent := word(header.get("parentSession") or header.get("branchedFrom")):
            # The parent is named by its file, `<time>_<id>.jsonl`.
            stem = re.split(r"[/\\]", parent)[-1].removesuffix(".jsonl")
            run.forked_from = stem.split("Z_", 1)[-1].rpartition("_")[2]
            run.shares.append(run.forked_from)
        self.pairing = Pairing(run)
        self.asked: set[str] = set()
        self.begun: dict[str, None] = {}  # the calls that events speak of
        self.printed: set[str] = set()

    def add(self, line: Record) -> None:
        kind, message = str(line.get("type")), obj(line, "message")
        if kind == "message":
            self._message(message, line.get("timestamp"))
        elif kind in ("message_end", "turn_end", "agent_end"):  # the last two repeat the first
            for each in (message, *objects(line.get("toolResults")), *objects(line.get("messages"))):
                key = digest(*(each.get(name) for name in ("role", "timestamp", "toolCallId")))
                if each and (kind == "message_end" or key not in self.printed):
                    self._message(each, None)
                self.printed.add(key)
        elif kind in _PROGRESS:
            blocks = [*objects(message.get("content")), obj(line, "assistantMessageEvent", "toolCall")]
            self.begun |= {
                str(each["id"]): None for each in blocks if each.get("type") == "toolCall" and each.get("id")
            }
        elif kind in _EXECUTION:
            self.begun[str(line.get("toolCallId"))] = None
        elif kind in _COMPACTED:
            self._aside("compaction", obj(line, "result"), None)
        elif kind in _INJECTED or kind == "usage":
            self._aside(kind, line, moment(line.get("timestamp")))

    def finished(self) -> Run:
        for call_id in self.begun:
            if call_id not in self.asked:
                self.run.lacks("unrecorded_calls", f"the start of the call {call_id}")
        return self.run

    def _message(self, message: Record, written: object) -> None:
        run, role = self.run, str(message.get("role"))
        stamp = message.get("timestamp") or written  # a session's file and its events agree on the message's own
        when = moment(written) or moment(stamp)
        run.saw(when)
        if role == "assistant":
            self._reply(message, digest(stamp, obj(message, "usage")), when)
        elif role == "toolResult":
            self._result(message, when)
        elif role == "user":
            prompts.say(run, message.get("content"), id=digest(stamp, message.get("content")), time_ns=when)
        elif role == "system":
            content.say(run, "system", message.get("content"), time_ns=when)
        if role in _INJECTED or role == "toolResult":
            self._aside(role, message, when)

    def _aside(self, kind: str, entry: Record, when: int | None) -> None:
        """What pi or an extension adds to the conversation, and what it spends outside the agent's replies."""
        said = entry.get("summary") or entry.get("content")
        if kind in _INJECTED:
            content.say(self.run, "system", said, id=digest(said), injected=_INJECTED[kind], time_ns=when)
        if usage := obj(entry, "usage"):
            key = digest(said or entry.get("timestamp"), usage)
            self.run.usage.append(_usage(key, word(entry.get("model")) or self.run.model_id, usage, when))

    def _reply(self, message: Record, key: str, when: int | None) -> None:
        run, model, stop = self.run, word(message.get("model")), str(message.get("stopReason"))
        run.usage.append(usage := _usage(key, model, obj(message, "usage"), when))
        usage.provider = word(message.get("provider"))
        run.model_id = (model or run.model_id) if usage.input or usage.output else (run.model_id or model)
        run.ended(_ENDINGS.get(stop), stop if stop in _ENDINGS and stop != "stop" else None)
        content.say(run, "assistant", message.get("content"), id=key, time_ns=when)
        for block in objects(message.get("content")):
            if block.get("type") == "toolCall":
                call_id = block.get("id")
                self.pairing.ask(block.get("name"), block.get("arguments"), call_id, when, id=f"{key} {call_id}")
                self.asked.add(str(call_id))
        injected: Injection = "interruption" if stop == "aborted" else "notice"
        run.say("system", word(message.get("errorMessage")), id=key, injected=injected, time_ns=when)

    def _result(self, message: Record, when: int | None) -> None:
        output, ok = text(message.get("content")), not message.get("isError")
        if call := self.pairing.answer(message.get("toolCallId"), output, ok, when):
            call.output, call.ok = output, ok  # pi's own verdict outweighs what a command printed
            if call.name == "bash" and ok:
                call.exit_code = 0
            if is_work(obj(message, "details").get("results")):  # as the subagent extension reports
                self.run.lacks("missing_subagent", f"the one that a call of {call.name} started")


def _usage(key: str, model: str | None, usage: Record, when: int | None) -> Usage:
    read, written = count(usage.get("cacheRead")), count(usage.get("cacheWrite"))
    tokens = count(usage.get("input")) + read + written, count(usage.get("output"))
    cost = number(obj(usage, "cost").get("total"))
    return Usage(key, model, *tokens, read, written, count(usage.get("cacheWrite1h")), cost=cost, time_ns=when)
