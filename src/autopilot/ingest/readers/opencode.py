"""What `opencode export` prints: a session with its messages and their parts. Its stream and its store share these.

As `opencode`. A subagent's session joins its parent's run.
"""

import re
from collections.abc import Iterator

from autopilot.ingest.model import Call, Injection, Role, Run, Usage
from autopilot.ingest.readers import content
from autopilot.ingest.readers.opencode_2 import as_version_1
from autopilot.ingest.reading.layout import ANY, Layout
from autopilot.ingest.reading.log import Log
from autopilot.ingest.values import Record, count, digest, integer, is_blanked, moment, number, obj, objects, text, word

ENDINGS = {"stop": "completed", "length": "failed", "content-filter": "failed", "error": "failed"}
_IDLE = {"succeeded": "completed", "failed": "failed", "interrupted": "interrupted"}
_REFUSALS = {
    **dict.fromkeys(("The user rejected permission", "The user declined this tool call"), "user"),
    **dict.fromkeys(("The user has specified a rule", "permission.rejected"), "permission"),
}
_OWN_KINDS = {"list": "search", "patch": "edit"}  # elsewhere these names may mean anything
_BY_HAND = "The following tool was executed by the user"
_FORK = re.compile(r" \(fork #\d+\)$")

PART = Layout(
    "type",
    read="text reasoning tool step-finish subtask",
    ignored="step-start snapshot patch file agent retry compaction",
    fields="id sessionID messageID callID tool state text time metadata tokens command",
)
_CONTENT = Layout("type", read="text reasoning tool", fields="id name state text time native provider")
_MESSAGE = Layout(
    lambda message: message.get("type", "message"),  # only version 2 has types
    read="message user assistant synthetic system skill compaction idle",
    ignored="shell agent-switched model-switched location-switched",
    fields="metadata files agents skills native error retry",
    inside={"info": Layout(fields=ANY), "parts": PART, "content": _CONTENT},
)
LAYOUT = Layout(fields="info", inside={"messages": _MESSAGE})


def recognises(record: Record) -> bool:
    name = str(obj(record, "info").get("id"))
    return (name.startswith("ses_") or is_blanked(name)) and isinstance(record.get("messages"), list)


def read(log: Log) -> Iterator[Run]:
    return (session(record) for record in log.records() if recognises(record))


def session(export: Record) -> Run:
    info, messages = obj(export, "info"), list(filter(None, map(as_version_1, objects(export.get("messages")))))
    name = str(info.get("id"))
    run = Run(name, "opencode", harness="opencode", harness_version=word(info.get("version")), session_id=name)
    run.cwd = word(info.get("directory") or obj(info, "location").get("directory"))
    if parent := word(info.get("parentID")):
        run.run_id, run.session_id, run.piece, run.aliases = parent, parent, name, [name]
    elif messages and (began := obj(messages[0], "info", "time").get("created")):
        # A fork copies the title and the messages, with their times and under new ids. Only version 2 names its parent.
        run.shares = [digest(_FORK.sub("", str(info.get("title"))), began)]
        run.forked_from = run.shares[0] if _FORK.search(str(info.get("title"))) else None
        if original := word(obj(info, "fork").get("sessionID")):
            run.forked_from, run.shares = original, [*run.shares, original]
    run.saw(moment(obj(info, "time").get("created")))
    is_by_hand = False
    for message in messages:
        parts = objects(message.get("parts"))
        if not is_by_hand or obj(message, "info").get("role") == "user":
            _message(run, obj(message, "info"), parts)
        is_by_hand = any(part.get("synthetic") and part.get("text") == _BY_HAND for part in parts)
    return run


def _message(run: Run, info: Record, parts: list[Record]) -> None:
    when, role = moment(obj(info, "time").get("created")), info.get("role")
    key, provider = f"{run.piece} {when or info.get('id')}", word(info.get("providerID"))
    run.saw(when)
    run.saw(moment(obj(info, "time").get("completed")))
    for part in parts:
        add_part(run, "user" if role == "user" else "assistant", part, key, when, info.get("summary") is True)
    if role == "harness":
        add_usage(run, info, key, when, provider)  # a compaction has its own
        return
    if role in ("user", "idle"):
        run.outcome = _IDLE.get(str(info.get("outcome")))
        return
    run.model_id = word(info.get("modelID")) or run.model_id
    run.subagents = [run.piece] if run.piece else []
    # A message of several steps keeps only the last one's tokens.
    steps = [part for part in parts if part.get("type") == "step-finish"]
    for step in steps if len(steps) > 1 else [info]:
        add_usage(run, step, f"{key} {obj(info, 'time').get('completed')}", when, provider)
    run.outcome = failure(obj(info, "error")) if info.get("error") else ENDINGS.get(str(info.get("finish")))


def failure(error: Record) -> str:
    return "interrupted" if error.get("name", error.get("type")) in ("MessageAbortedError", "aborted") else "failed"


def add_part(run: Run, role: Role, part: Record, key: str, when: int | None, is_summary: bool = False) -> None:
    kind, subagent = part.get("type"), run.piece or None
    when = moment(obj(part, "time").get("start")) or when
    if kind == "tool":
        call = _call(part)
        call.id, call.cwd, call.subagent_id = f"{key} {part.get('callID')}", run.cwd, subagent
        call.start_ns = call.start_ns or when
        run.saw(call.end_ns)
        run.calls.append(call)
    elif kind == "reasoning":
        run.say("assistant", text(part.get("text")), is_reasoning=True, time_ns=when, subagent_id=subagent)
    elif kind in ("text", "subtask"):
        injected: Injection | None = "summary" if is_summary else "context" if part.get("synthetic") else None
        words = text(part.get("text") or part.get("prompt"))
        content.say(run, role, words, injected=injected, time_ns=when, subagent_id=subagent)


def add_usage(run: Run, step: Record, key: str, when: int | None, provider: str | None = None) -> None:
    tokens = obj(step, "tokens")
    read, written = count(obj(tokens, "cache").get("read")), count(obj(tokens, "cache").get("write"))
    given, output = count(tokens.get("input")) + read + written, count(tokens.get("output"))
    if count(tokens.get("total")) != given + output:  # else the output holds the reasoning already
        output += count(tokens.get("reasoning"))
    if given or output:
        usage = Usage(digest(key, tokens), run.model_id, given, output, read, written, time_ns=when)
        usage.cost, usage.provider = number(step.get("cost")), provider
        run.usage.append(usage)


def _call(part: Record) -> Call:
    state, name = obj(part, "state"), word(part.get("tool")) or "unknown"
    details, times = obj(state, "metadata"), obj(state, "time")
    call = Call(name, state.get("input"), kind=_OWN_KINDS.get(name))
    call.start_ns, call.end_ns = moment(times.get("start")), moment(times.get("end"))
    if state.get("status") == "error":
        error = obj(state, "error")
        call.ok, call.output = False, text(error.get("message") or state.get("error"))
        reason = f"{error.get('type')} {call.output[:100]}"
        call.refused_by = next((who for words, who in _REFUSALS.items() if words in reason), None)
    elif state.get("status") == "completed":
        # A command that was killed has an exit code of null, and `invalid` stands in for a call that did not parse.
        call.ok, call.output = name != "invalid" and details.get("exit", 0) is not None, text(state.get("output"))
        call.exited(integer(details.get("exit")))
        if name == "shell" and details.get("status") == "running":  # in the background
            call.ok = None
    if name in ("task", "subagent"):
        call.spawned = word(details.get("sessionId") or details.get("sessionID"))
    return call
