"""Gemini CLI's chats: one JSON object, or since April 2026 a line for each change."""

import re
from collections.abc import Iterator

from autopilot.ingest.log import Log
from autopilot.ingest.model import Call, Run, Usage
from autopilot.ingest.readers.results import read_ending
from autopilot.ingest.values import Record, count, moment, obj, objects, text, word

_ENDED_BADLY = re.compile(
    r"^(?:Signal: (?!\(none\)|0$)|Exit Code: \(none\)|Command was (?:automatically )?cancelled)", re.MULTILINE
)
# What the shell tool puts around an output. The process group differs every time.
_PREAMBLE = re.compile(r"(?:Command: .*?\nDirectory: [^\n]*\n)?(?:Output|Stdout): ", re.DOTALL)
_TRAILER = re.compile(
    r"(?:\n(?:Error: \(none\)|(?:Exit Code|Signal|Background PIDs|Process Group PGID): [^\n]*))+\s*\Z"
)


def recognises(record: Record) -> bool:
    return "sessionId" in record and ("projectHash" in record or "messages" in record)


def read(log: Log) -> Iterator[Run]:
    headers: dict[str, Record] = {}
    chats: dict[str, dict[str, Record]] = {}
    messages: dict[str, Record] = {}
    for line in log.records():
        if recognises(line):
            headers.setdefault(str(line["sessionId"]), line)
            messages = chats.setdefault(str(line["sessionId"]), {})
        # A message is written again under its id as it fills. `$rewindTo` hides messages from the model, but what
        # they did was done and paid for, so they stay.
        listed = objects((obj(line, "$set") or line).get("messages"))
        for message in listed or ([line] if "id" in line and "type" in line else []):
            name = word(message.get("id")) or str(len(messages))
            messages[name] = messages.get(name, {}) | {key: value for key, value in message.items() if value}
    for session, header in headers.items():
        yield _run(log, session, header, chats[session])


def _run(log: Log, session: str, header: Record, messages: dict[str, Record]) -> Run:
    run = Run(session, "gemini-cli", harness="gemini-cli", session_id=session)
    subagent = None
    if log.path.parent.parent.name == "chats" or (header.get("kind") == "subagent" and log.path.parent.name != "chats"):
        subagent, run.piece, run.aliases = session, session, [session]
        run.run_id = run.session_id = log.path.parent.name
    run.saw(moment(header.get("startTime")))
    for name, message in messages.items():
        when = moment(message.get("timestamp"))
        run.saw(when)
        if message.get("type") != "gemini" and not message.keys() & {"toolCalls", "tokens"}:
            continue
        tokens = obj(message, "tokens")
        run.model_id = word(message.get("model")) or run.model_id
        spent = [sum(count(tokens.get(key)) for key in keys) for keys in (("input", "tool"), ("output", "thoughts"))]
        run.usage.append(
            Usage(f"{session} {name}", run.model_id, spent[0], spent[1], count(tokens.get("cached")), time_ns=when)
        )
        run.final_text = text(message.get("content")).strip() or run.final_text
        run.outcome = None if message.get("toolCalls") else "completed"
        for asked in objects(message.get("toolCalls")):
            call = _call(asked)
            call.id, call.start_ns, call.subagent_id = f"{session} {name} {asked.get('id')}", when, subagent
            run.saw(call.end_ns)
            run.calls.append(call)
    return run


def _call(asked: Record) -> Call:
    call = Call(word(asked.get("name")) or "unknown", asked.get("args"), end_ns=moment(asked.get("timestamp")))
    responses = [obj(part, "functionResponse", "response") for part in objects(asked.get("result"))]
    if responses:
        call.output = text([response.get("output", response.get("error")) for response in responses])
    status = str(asked.get("status"))
    call.ok = {"success": True, "error": False, "cancelled": False}.get(status)
    call.spawned = word(asked.get("agentId"))
    call.kind = "subagent" if call.spawned else None
    if status == "cancelled":
        call.refused_by = "user"
    elif status == "error" and "denied by policy" in (call.output or "")[:200]:
        call.refused_by = "policy"
    elif call.name == "run_shell_command" and call.output is not None:
        # The status is the tool's: it succeeded in running a command that may have failed.
        read_ending(call)
        ending = call.output[-400:]
        if status != "success" or (call.exit_code is None and _ENDED_BADLY.search(f"{call.output[:60]}\n{ending}")):
            call.ok = False
        if preamble := _PREAMBLE.match(call.output):
            call.output = (call.output[:-400] + _TRAILER.sub("", ending))[preamble.end() :]
    return call
