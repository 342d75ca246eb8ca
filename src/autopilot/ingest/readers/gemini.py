"""Gemini CLI's chats: one JSON object, or since April 2026 a line for each change.

As `gemini-cli`. Work that was rewound still counts.
"""

import re
from collections.abc import Iterator

from autopilot.ingest.model import Call, Injection, Run, Usage
from autopilot.ingest.readers import content, prompts
from autopilot.ingest.readers.results import read_ending
from autopilot.ingest.reading.layout import ANY, Layout
from autopilot.ingest.reading.log import Log
from autopilot.ingest.values import Record, count, moment, obj, objects, text, word

_ENDED_BADLY = re.compile(
    r"^(?:Signal: (?!\(none\)|0$)|Exit Code: \(none\)|Command was (?:automatically )?cancelled)", re.MULTILINE
)
# What the shell tool puts around an output. The process group differs every time.
_UNTRUSTED = re.compile(r"\s*<untrusted_context>\n?(.*?)\n?</untrusted_context>\s*", re.DOTALL)
_PREAMBLE = re.compile(r"(?:Command: .*?\nDirectory: [^\n]*\n)?(?:Output|Stdout): ", re.DOTALL)
_TRAILER = re.compile(
    r"(?:\n(?:Error: \(none\)|(?:Exit Code|Signal|Background PIDs|Process Group PGID): [^\n]*))+\s*\Z"
)


def _kind(line: Record) -> object:
    if recognises(line):
        return "header"
    if "id" in line and "type" in line:
        return "message"
    return next((key for key in ("$set", "$rewindTo") if key in line), line.get("type"))


LAYOUT = Layout(
    _kind,
    read="header $set message",
    ignored="$rewindTo",
    fields=ANY,
    inside={"$set": Layout(fields="messages summary memoryScratchpad")},
)
# A message is judged once it is whole. Where it lists its calls, its content only repeats them.
_FIELDS = "id type timestamp model tokens thoughts toolCalls displayContent"
_PARTS = Layout(fields="text thought thoughtSignature inlineData fileData functionResponse")
_MESSAGE = Layout("type", read="user gemini info error warning", fields=_FIELDS, inside={"content": _PARTS})
_MESSAGE_WITH_CALLS = Layout(fields=f"{_FIELDS} content")


def recognises(record: Record) -> bool:
    if "sessionId" not in record:
        return False
    return "projectHash" in record or any(said.get("type") == "gemini" for said in objects(record.get("messages")))


def read(log: Log) -> Iterator[Run]:
    headers: dict[str, Record] = {}
    chats: dict[str, dict[str, Record]] = {}
    messages: dict[str, Record] = {}
    for line in log.records():
        if recognises(line):
            headers.setdefault(str(line["sessionId"]), line)
            messages = chats.setdefault(str(line["sessionId"]), {} if chats else messages)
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
        log.account(message, _MESSAGE_WITH_CALLS if message.get("toolCalls") else _MESSAGE, run.run_id)
        when = moment(message.get("timestamp"))
        run.saw(when)
        _say(run, message, f"{session} {name}", when, subagent)
        if message.get("type") != "gemini" and not message.keys() & {"toolCalls", "tokens"}:
            continue
        run.subagents = [subagent] if subagent else []
        tokens = obj(message, "tokens")
        run.model_id = word(message.get("model")) or run.model_id
        spent = [sum(count(tokens.get(key)) for key in keys) for keys in (("input", "tool"), ("output", "thoughts"))]
        run.usage.append(
            Usage(f"{session} {name}", run.model_id, spent[0], spent[1], count(tokens.get("cached")), time_ns=when)
        )
        run.ended(None if message.get("toolCalls") else "completed")
        for asked in objects(message.get("toolCalls")):
            call = _call(asked)
            call.id, call.start_ns, call.subagent_id = f"{session} {name} {asked.get('id')}", when, subagent
            run.saw(call.end_ns)
            run.calls.append(call)
    return run


def _say(run: Run, message: Record, id_: str, when: int | None, subagent: str | None) -> None:
    kind, said = message.get("type"), message.get("content")
    if kind == "user":
        prompts.say(run, said, id=id_, time_ns=when, subagent_id=subagent)
    elif kind == "gemini":
        thoughts = [text([each.get("subject"), each.get("description")]) for each in objects(message.get("thoughts"))]
        run.say("assistant", "\n\n".join(thoughts), id=id_, is_reasoning=True, time_ns=when, subagent_id=subagent)
        parts = [part for part in objects(said) if not part.get("thought")] if thoughts else None
        content.say(run, "assistant", parts or said, id=id_, time_ns=when, subagent_id=subagent)
    elif kind in ("info", "error", "warning"):
        is_cancelled = text(said).startswith("Request cancelled")
        injected: Injection = "interruption" if is_cancelled else "notice"
        content.say(run, "system", said, id=id_, injected=injected, time_ns=when, subagent_id=subagent)
        if is_cancelled or kind == "error":
            run.ended(run.outcome, "cancelled" if is_cancelled else "error")


def _call(asked: Record) -> Call:
    call = Call(word(asked.get("name")) or "unknown", asked.get("args"), end_ns=moment(asked.get("timestamp")))
    responses = [obj(part, "functionResponse", "response") for part in objects(asked.get("result"))]
    if responses:
        outputs = [text(response.get("output", response.get("error"))) for response in responses]
        call.output = text([found[1] if (found := _UNTRUSTED.fullmatch(output)) else output for output in outputs])
    status = str(asked.get("status"))
    call.ok = {"success": True, "error": False, "cancelled": False}.get(status)
    call.spawned = word(asked.get("agentId"))
    call.kind = "subagent" if call.spawned else None
    if status == "cancelled":
        call.refused_by = "user"
    elif status == "error" and "denied by policy" in (call.output or "")[:200]:
        call.refused_by = "policy"
    elif call.name == "run_shell_command" and call.output is not None:
        read_shell(call, status == "success")
    return call


def read_shell(call: Call, succeeded: bool) -> None:
    """The status is the tool's: it succeeded in running a command that may have failed."""
    call.output = call.output or ""
    read_ending(call)
    ending = call.output[-400:]
    if not succeeded or (call.exit_code is None and _ENDED_BADLY.search(f"{call.output[:60]}\n{ending}")):
        call.ok = False
    if preamble := _PREAMBLE.match(call.output):
        call.output = (call.output[:-400] + _TRAILER.sub("", ending))[preamble.end() :]
