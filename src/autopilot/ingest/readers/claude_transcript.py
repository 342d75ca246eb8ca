"""Claude Code's session transcripts and subagent files."""

from collections.abc import Iterator
from typing import Any, TypedDict

import msgspec

from autopilot.ingest.log import Log
from autopilot.ingest.model import Run
from autopilot.ingest.readers.claude_messages import Conversation
from autopilot.ingest.values import Record, moment, obj, word

_BOOKKEEPING = ("summary", "file-history-snapshot", "queue-operation", "permission-mode")


# Half of a transcript's bytes are copies of files and results, which are quicker to skip than to parse.
class _Details(TypedDict, total=False):
    agentId: Any
    backgroundTaskId: Any
    interrupted: Any
    persistedOutputPath: Any
    returnCodeInterpretation: Any
    stdout: Any
    totalToolUseCount: Any


class _Progress(TypedDict, total=False):
    type: Any
    agentId: Any
    message: Any


class _Line(TypedDict, total=False):
    type: Any
    sessionId: Any
    uuid: Any
    parentUuid: Any
    parentToolUseID: Any
    agentId: Any
    isSidechain: Any
    isApiErrorMessage: Any
    forkedFrom: Any
    timestamp: Any
    cwd: Any
    version: Any
    costUSD: Any
    message: Any
    data: _Progress
    toolUseResult: _Details | str | list[Any] | None


_LINE = msgspec.json.Decoder(_Line)


def recognises(record: Record) -> bool:
    if "sessionId" in record and ("uuid" in record or "parentUuid" in record):
        return True
    return record.get("type") in _BOOKKEEPING and bool(record.keys() & {"leafUuid", "snapshot", "sessionId"})


def read(log: Log) -> Iterator[Run]:
    sessions: dict[str, Conversation] = {}
    has_main: set[str] = set()
    sidechains: dict[str | None, str] = {}
    current = None
    for line in log.records(_LINE):
        if log.damaged and current:
            current.run.damaged_lines += log.take_damage()
        kind, subagent = line.get("type"), None
        if kind == "progress":
            # A copy of a subagent's line, which its own file may hold too.
            data = obj(line, "data")
            if data.get("type") != "agent_progress":
                continue
            subagent = word(data.get("agentId")) or word(line.get("parentToolUseID")) or "subagent"
            line = {"sessionId": line.get("sessionId"), "timestamp": line.get("timestamp")} | obj(data, "message")
            kind = line.get("type")
        session = word(line.get("sessionId"))
        if session is None:
            continue
        if line.get("isSidechain") and subagent is None:
            # Before there were agent ids, a sidechain was known by its first line.
            own = word(line.get("uuid"))
            subagent = word(line.get("agentId")) or sidechains.get(word(line.get("parentUuid"))) or own or "subagent"
            sidechains[own] = subagent
        if kind != "assistant" and kind != "user":
            continue
        if session not in sessions:
            sessions[session] = Conversation(Run(session, "claude-code", harness="claude-code", session_id=session))
        current = sessions[session]
        run, when = current.run, moment(line.get("timestamp"))
        run.saw(when)
        if subagent is None:
            has_main.add(session)
        run.piece = run.piece or subagent or ""
        run.cwd = run.cwd or word(line.get("cwd"))
        run.harness_version = word(line.get("version")) or run.harness_version
        message = obj(line, "message")
        if kind == "user":
            current.user(line, message, when, subagent)
        elif current.reply(line, message, when, subagent):
            # A fork copies lines with their ids, or says which it copied.
            origin = obj(line, "forkedFrom")
            run.forked_from = word(origin.get("sessionId")) or run.forked_from
            if uuid := origin.get("messageUuid") or line.get("uuid"):
                run.shares.append(f"{uuid} {message.get('id')}")
    for session, conversation in sessions.items():
        run = conversation.run
        if session in has_main:
            run.piece = ""
        yield run
