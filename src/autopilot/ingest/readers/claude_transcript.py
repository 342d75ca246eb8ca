"""Claude Code's session transcripts and subagent files.

As `claude-code`. Some 2.1 versions never write the final count of output tokens, so their cost is a lower bound.
"""

from collections.abc import Iterator
from typing import Any, TypedDict

import msgspec

from autopilot.ingest.model import Run
from autopilot.ingest.readers import claude_workflows
from autopilot.ingest.readers.claude_messages import MESSAGE, Conversation
from autopilot.ingest.reading.layout import ANY, Layout
from autopilot.ingest.reading.log import Log
from autopilot.ingest.values import Record, moment, obj, word

_BOOKKEEPING = ("summary", "file-history-snapshot", "queue-operation", "permission-mode")


# Half of a transcript's bytes are copies of files and results, which are quicker to skip than to parse.
class _Details(TypedDict, total=False):
    agentId: Any
    backgroundTaskId: Any
    interrupted: Any
    persistedOutputPath: Any
    returnCodeInterpretation: Any
    runId: Any
    stdout: Any
    totalToolUseCount: Any


class _Progress(TypedDict, total=False):
    type: Any
    agentId: Any
    message: "_Line | str | None"


class _Attachment(TypedDict, total=False):
    type: Any
    prompt: Any
    commandMode: Any
    isMeta: Any
    origin: Any


class _Line(TypedDict, total=False):
    type: Any
    subtype: Any
    sessionId: Any
    uuid: Any
    parentUuid: Any
    parentToolUseID: Any
    agentId: Any
    isSidechain: Any
    isApiErrorMessage: Any
    isMeta: Any
    isCompactSummary: Any
    origin: Any
    error: Any
    gitBranch: Any
    prRepository: Any
    attachment: _Attachment
    forkedFrom: Any
    timestamp: Any
    cwd: Any
    version: Any
    costUSD: Any
    message: Any
    data: _Progress
    toolUseResult: _Details | str | list[Any] | None


_LINE = msgspec.json.Decoder(_Line)

_COPIES = ("agent_progress", "skill_progress")


def _kind(line: Record) -> object:
    kind = line.get("type")
    if kind == "progress":
        return data.get("type") if isinstance(data := line.get("data"), dict) else None
    if kind == "system":
        return line.get("subtype", kind)
    return kind if line.get("sessionId") or kind not in ("user", "assistant") else f"{kind} of no session"


_COPY = Layout("type", read="user assistant", ignored="attachment progress", fields=ANY, inside={"message": MESSAGE})
LAYOUT = Layout(
    _kind,
    read="user assistant agent_progress skill_progress",
    ignored="""summary file-history-snapshot file-history-delta queue-operation permission-mode mode attachment
        last-prompt ai-title custom-title agent-name tag pr-link bridge-session
        system stop_hook_summary turn_duration local_command compact_boundary microcompact_boundary api_error
        bridge_status away_summary informational
        hook_progress bash_progress powershell_progress mcp_progress query_update search_results_received
        waiting_for_task""",
    fields=ANY,
    inside={"message": MESSAGE, "data": Layout(fields=ANY, inside={"message": _COPY})},
)


def recognises(record: Record) -> bool:
    if "sessionId" in record and ("uuid" in record or "parentUuid" in record):
        return "content" in obj(record, "message") or "isSidechain" in record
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
            if _kind(line) not in _COPIES:
                continue
            data = line["data"]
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
        if kind == "attachment" and session in sessions:
            _attached(sessions[session], line, subagent)
        elif kind == "pr-link" and session in sessions and (repo := word(line.get("prRepository"))):
            sessions[session].run.columns.setdefault("repo", repo)
        if kind != "assistant" and kind != "user":
            continue
        if session not in sessions:
            sessions[session] = Conversation(Run(session, "claude-code", harness="claude-code", session_id=session))
        current = sessions[session]
        run, when = current.run, moment(line.get("timestamp"))
        run.saw(when)
        if subagent is None:
            has_main.add(session)
        elif not run.piece:
            run.piece = subagent
        run.cwd = run.cwd or word(line.get("cwd"))
        run.harness_version = word(line.get("version")) or run.harness_version
        if "branch" not in run.columns and (branch := word(line.get("gitBranch"))) not in (None, "HEAD"):
            run.columns["branch"] = branch
        message = obj(line, "message")
        if kind == "user":
            current.user(line, message, when, subagent)
        elif current.reply(line, message, when, subagent):
            # A fork copies lines with their ids, or says which it copied.
            uuid = line.get("uuid")
            if "forkedFrom" in line:
                origin = obj(line, "forkedFrom")
                run.forked_from = word(origin.get("sessionId")) or run.forked_from
                uuid = origin.get("messageUuid") or uuid
            if uuid:
                run.shares.append(f"{uuid} {message.get('id')}")
    for session, conversation in sessions.items():
        conversation.finish()
        run = conversation.run
        if session in has_main:
            run.piece = ""
        claude_workflows.link(log, run)
        yield run


def _attached(conversation: Conversation, line: Record, subagent: str | None) -> None:
    """What is typed while the agent works reaches it as an attachment, as do the notices of its background tasks."""
    attachment = obj(line, "attachment")
    if attachment.get("type") == "queued_command":
        conversation.prompt(line | attachment, attachment.get("prompt"), moment(line.get("timestamp")), subagent)
    elif attachment.get("type") == "max_turns_reached" and subagent is None:
        conversation.run.ended(conversation.run.outcome, "max_turns_reached")
