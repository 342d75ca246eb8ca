"""Qwen Code's chats and its subagents' transcripts: Claude Code's envelope around the parts of Gemini's API.

As `qwen-code`. A request that only its telemetry records is left out.
"""

import re
from collections.abc import Iterator

from autopilot.ingest.model import Call, Injection, Run, Usage
from autopilot.ingest.readers import content, gemini
from autopilot.ingest.readers.codex_script import Script
from autopilot.ingest.readers.pairing import Pairing
from autopilot.ingest.readers.results import read_ending
from autopilot.ingest.reading.layout import Layout
from autopilot.ingest.reading.log import Log
from autopilot.ingest.sealing.tools import KINDS
from autopilot.ingest.values import Record, count, digest, integer, moment, obj, objects, text, word

_CANCELLED = re.compile(r"\[Operation Cancelled\].*(?:did not allow|denied|cancell?ed by user|user cancell?ed)", re.I)

_PART = Layout(fields="text thought thoughtSignature inlineData fileData functionCall functionResponse")
LAYOUT = Layout(
    "type",
    read="user assistant tool_result system",
    fields="""uuid parentUuid sessionId timestamp subtype provenance cwd version gitBranch model usageMetadata
        contextWindowSize toolCallResult systemPayload agentId agentName isSidechain forkedFrom""",
    inside={"message": Layout(fields="role", inside={"parts": _PART})},
)


def recognises(record: Record) -> bool:
    return "sessionId" in record and ("parts" in obj(record, "message") or "systemPayload" in record)


def read(log: Log) -> Iterator[Run]:
    chats: dict[tuple[str, str], _Chat] = {}
    seen, current = set(), None
    for line in log.records():
        if name := word(line.get("sessionId")):
            key = name, (word(line.get("agentId")) or "sidechain") if line.get("isSidechain") else ""
            current = chats[key] = chats.get(key) or _Chat(_session(line, *key))
        record = word(line.get("uuid")) or digest(line)
        if current and (name, record) not in seen:
            seen.add((name, record))
            _add(current, line, record)
    for chat in chats.values():
        for script in chat.scripts:
            finish_script(script)
        yield chat.run


class _Chat(Pairing):
    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self.scripts: list[Script] = []


def script_of(call: Call) -> Script | None:
    source = word(obj(call.args).get("source") or obj(call.args).get("code")) if call.name == "exec" else None
    return Script(call, source) if source else None


def finish_script(script: Script) -> None:
    """The results of its own calls are recorded only in some turns. Without them, what it printed is the last one's."""
    call = script.call
    script.inner = [inner for inner in script.inner if not inner.refused_by] or script.inner
    unanswered = [inner for inner in script.inner if inner.output is None]
    for inner in unanswered:
        # That the script completed says nothing of how a command in it ended.
        inner.ok, inner.refused_by = None if inner.name == "run_shell_command" else call.ok, call.refused_by
    for inner in script.inner:
        inner.end_ns = call.end_ns
    if unanswered:
        unanswered[-1].output = call.output
    script.finish()


def _session(line: Record, name: str, subagent: str) -> Run:
    run = Run(name, "qwen-code", harness="qwen-code", session_id=name, piece=subagent, shares=[name])
    run.harness_version, run.forked_from = word(line.get("version")), word(obj(line, "forkedFrom").get("sessionId"))
    run.shares += [run.forked_from] if run.forked_from else []
    return run


def _add(chat: _Chat, line: Record, record: str) -> None:
    run, kind, parts = chat.run, line.get("type"), objects(obj(line, "message").get("parts"))
    subagent, words = run.piece or None, [part for part in parts if "text" in part]
    run.saw(when := moment(line.get("timestamp")))
    run.cwd = run.cwd or word(line.get("cwd"))
    if branch := word(line.get("gitBranch")):
        run.columns.setdefault("branch", branch)
    if kind == "assistant":
        content.say(run, "assistant", words, id=record, time_ns=when, subagent_id=subagent)
        run.model_id, run.outcome = word(line.get("model")) or run.model_id, "completed"
        run.subagents = [subagent] if subagent else []
    elif kind == "user":
        is_typed = line.get("subtype") in (None, "mid_turn_user_message", "realtime_message")
        is_own = is_typed and line.get("provenance") in (None, "real_user")
        injected: Injection | None = None if is_own else "notice"
        content.say(run, "user", words, id=record, injected=injected, time_ns=when, subagent_id=subagent)
        run.outcome = None
    elif history := objects(obj(line, "systemPayload").get("compressedHistory")):
        run.say(
            "user", text(history[0].get("parts")), id=record, injected="summary", time_ns=when, subagent_id=subagent
        )
    if tokens := obj(line, "usageMetadata"):
        # The candidates include the thoughts with some providers and not with others, so the total decides.
        given, total = count(tokens.get("promptTokenCount")), count(tokens.get("totalTokenCount"))
        output = max(total - given if given else 0, count(tokens.get("candidatesTokenCount")))
        cached = count(tokens.get("cachedContentTokenCount"))
        run.usage.append(Usage(record, run.model_id, given, output, cached, time_ns=when))
    for part in parts:
        if asked := obj(part, "functionCall"):
            call_id, run.outcome = asked.get("id"), None
            call = chat.ask(asked.get("name"), asked.get("args"), call_id, when, id=f"{record} {call_id}")
            call.subagent_id = subagent
            chat.scripts += filter(None, [script_of(call)])
        elif answer := obj(part, "functionResponse"):
            is_nested = line.get("subtype") == "code_mode_tool_result"
            if answered := _nested(chat, answer) if is_nested else chat.answer(answer.get("id"), None, None, when):
                _ended(answered, obj(answer, "response"), obj(line, "toolCallResult"))


def _nested(chat: _Chat, answer: Record) -> Call | None:
    """The call of a running script that a result is for. It names only the tool, so they are taken in order."""
    running = [script for script in chat.scripts[-20:] if script.call.output is None] or chat.scripts[-1:]
    written = [inner for script in running for inner in script.inner if inner.name == answer.get("name")]
    if not (call := next((inner for inner in written if inner.output is None), None)):
        chat.run.lacks("unrecorded_calls", f"a call of {answer.get('name')} that is not written out in its script")
    return call


def _ended(call: Call, response: Record, details: Record) -> None:
    call.output = output = text(response.get("output", response.get("error", response)))
    call.ok = ok = "error" not in response and details.get("status") not in ("error", "cancelled")
    if KINDS.get(call.name.lower()) == "shell" and call.name != "exec":
        read_ending(call)
    if details.get("errorType") == "execution_denied":
        call.refused_by = "permission"
    elif not ok and _CANCELLED.match(output[:300]):
        call.refused_by = "user"
    elif call.name == "run_shell_command":
        gemini.read_shell(call, ok)
    made = integer(obj(details, "resultDisplay", "executionSummary").get("totalToolCalls"))
    call.spawned_calls, call.hides_nothing = made or 0, made == 0
