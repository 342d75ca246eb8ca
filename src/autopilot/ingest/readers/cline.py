"""The sessions that Cline's CLI and SDK save, as `<id>.messages.json`.

As `cline`. A call that was denied or left unapproved is refused.
"""

import re
from collections.abc import Iterator
from typing import Any

from autopilot.ingest.model import Call, Run, Usage
from autopilot.ingest.readers import content
from autopilot.ingest.readers.pairing import Pairing
from autopilot.ingest.reading.layout import ANY, Layout
from autopilot.ingest.reading.log import Log, Unreadable
from autopilot.ingest.values import Record, count, decoded, moment, number, obj, objects, text, word

_EXITED = re.compile(r"Command (?:exited with|failed with exit) code (-?\d{1,9})")
# The reasons that the runtime and its hosts give for not running a call. The first kind that fits is taken.
_REFUSALS = {
    "user": r"(?:denied|rejected) by (?:the )?user|user (?:denied|rejected)|because the user sent|was not approved",
    "hook": r"blocked by a runtime hook",
    "policy": r"disabled by policy|tool execution is disabled",
    "approval": r"\btool (?:\S+ )?(?:requires approval|approval (?:request|IPC))"
    r"|permission request (?:was cancelled|failed)|unknown permission option",
}
_UNAPPROVED = "NOT a tool or system failure"  # newer versions put it after whatever reason a host gives
_WRAPPER = re.compile(r"\A\s*<user_input\b[^>]*>|</user_input>\s*\Z")

BLOCK = Layout(
    "type", read="text thinking reasoning tool_use tool_result", ignored="image file redacted_thinking", fields=ANY
)
_MESSAGE = Layout("role", read="user assistant", fields="id ts modelInfo metrics metadata", inside={"content": BLOCK})
LAYOUT = Layout(fields="version updated_at agent sessionId taskType system_prompt", inside={"messages": _MESSAGE})


def recognises(record: Record) -> bool:
    if "sessionId" not in record or "version" not in record or "projectHash" in record:
        return False
    return any("role" in message for message in objects(record.get("messages")))


def read(log: Log) -> Iterator[Run]:
    for saved in filter(recognises, log.records()):
        if str(saved["version"]) != "1":
            raise Unreadable(f"it is version {saved['version']} of Cline's messages, and only version 1 is known")
        name = str(saved["sessionId"])
        run = Run(name, "cline", harness="cline", session_id=name)
        if saved.get("agent") in ("subagent", "teammate"):  # its id is its lead's and its own, joined
            run.run_id = run.session_id = name.partition("__")[0]
            run.piece = name.partition("__")[2] or log.path.name.partition(".")[0]
            run.subagents = [run.piece]
        run.say("system", word(saved.get("system_prompt")), subagent_id=run.piece or None)
        pairing = Pairing(run)
        for at, message in enumerate(objects(saved.get("messages"))):
            _message(pairing, message, f"{run.piece} {message.get('id') or at}")
        yield run


def add_metrics(run: Run, message: Record, key: str) -> None:
    """Cline's extension and its SDK name the counts differently. Only the SDK's input includes what was cached."""
    model, metrics = obj(message, "modelInfo"), obj(message, "metrics")
    run.model_id = word(model.get("id") or model.get("modelId")) or run.model_id
    if metrics:
        stated = obj(metrics, "tokens") or metrics
        names = ("inputTokens", "outputTokens", "cacheReadTokens", "cacheWriteTokens")
        given, output, read, written = (
            count(stated.get(name, stated.get(older)))
            for name, older in zip(names, ("prompt", "completion", "cached", ""), strict=True)
        )
        given += count(stated.get("cached"))  # the extension's one count of reads and writes
        usage = Usage(key, run.model_id, given, output, read, written, time_ns=moment(message.get("ts")))
        usage.cost, usage.provider = number(metrics.get("cost")), provider_of(message)
        if "cached" in stated:
            usage.cache_read, usage.is_inexact = None, bool(read)
        run.usage.append(usage)


def provider_of(message: Record) -> str | None:
    model = obj(message, "modelInfo")
    return word(model.get("provider") or model.get("providerId"))


def blocks_of(message: Record) -> list[Record]:
    held = message.get("content")
    return [{"type": "text", "text": held}] if isinstance(held, str) else objects(held)


def _message(pairing: Pairing, message: Record, key: str) -> None:
    run, when, is_user = pairing.run, moment(message.get("ts")), message.get("role") == "user"
    subagent, calls_before = run.piece or None, len(run.calls)
    run.saw(when)
    add_metrics(run, message, key)
    for block in blocks_of(message):
        kind = block.get("type")
        if kind == "tool_use":
            name, args = block.get("name"), block.get("input")
            if name == "submit_and_exit":
                run.say("assistant", word(obj(args).get("summary")), time_ns=when, subagent_id=subagent)
            if isinstance(args, list):
                args = {"commands" if name == "run_commands" else "files": args}
            pairing.ask(name, args, block.get("id"), when, id=f"{key} {block.get('id')}").subagent_id = subagent
        elif kind == "tool_result":
            if call := pairing.answer(block.get("tool_use_id"), "", not block.get("is_error"), when):
                _ended(call, block.get("content"))
        elif kind == "file":
            attached = text([block.get("path"), block.get("content")])
            run.say("user", attached, injected="context", time_ns=when, subagent_id=subagent)
        elif is_user:
            is_summary = obj(message, "metadata").get("kind") == "compaction_summary"
            words = _WRAPPER.sub("", text(block.get("text"))) or block
            content.say(
                run, "user", words, injected="summary" if is_summary else None, time_ns=when, subagent_id=subagent
            )
        else:
            content.say(run, "assistant", block, time_ns=when, subagent_id=subagent)
    is_closed = bool(run.calls) and run.calls[-1].name == "submit_and_exit"
    run.outcome = "completed" if is_closed or (not is_user and len(run.calls) == calls_before) else None


def _ended(call: Call, result: Any) -> None:
    """A built-in tool does several things at once, and reports on each."""
    held = decoded(result)
    reports = [each for each in objects(held if isinstance(held, list) else [held]) if "success" in each]
    failed = [report for report in reports if not report["success"]]
    said = [[report.get("result"), report.get("error")] for report in reports if "query" in report]
    call.output, call.ok = text(said or result), call.ok and not failed
    if call.name == "run_commands" and reports:
        found = _EXITED.search(text([report.get("error") for report in failed]) + text(failed)[:500])
        call.exit_code = int(found[1]) if found else None if failed else 0
    elif call.ok is False or obj(held).keys() == {"error"}:
        call.ok, call.refused_by = False, _refuser(call.output)


def _refuser(error: str) -> str | None:
    opening = error[:160].partition("\n")[0]
    found = (who for who, reason in _REFUSALS.items() if re.search(reason, opening, re.IGNORECASE))
    return next(found, "approval" if _UNAPPROVED in error[-200:] else None)
