"""pi's sessions. Every branch of a session's tree was really run, so all are counted."""

import re
from collections.abc import Iterator

from autopilot.ingest.log import Log
from autopilot.ingest.model import Call, Run, Usage
from autopilot.ingest.readers.results import read_ending
from autopilot.ingest.values import Record, count, digest, moment, number, obj, objects, text, word

_ENDINGS = {"stop": "completed", "aborted": "interrupted", "error": "failed", "length": "failed"}


def recognises(record: Record) -> bool:
    if record.get("type") == "message":
        return "stopReason" in obj(record, "message")
    return record.get("type") == "session" and "id" in record and ("cwd" in record or "timestamp" in record)


def read(log: Log) -> Iterator[Run]:
    run = None
    waiting: dict[str, Call] = {}
    for line in log.records():
        if line.get("type") == "session":
            if run and line.get("id") != run.run_id:
                run.damaged_lines = log.take_damage()
                yield run
                run = None
            run = run or _session(line)
        elif line.get("type") == "message":
            run = run or _session({"id": digest(line)})
            message = obj(line, "message")
            when = moment(line.get("timestamp")) or moment(message.get("timestamp"))
            run.saw(when)
            if message.get("role") == "assistant":
                _reply(run, line, when, waiting)
            elif message.get("role") == "toolResult" and (call := waiting.pop(str(message.get("toolCallId")), None)):
                call.output, call.ok, call.end_ns = text(message.get("content")), not message.get("isError"), when
                if call.name == "bash" and call.ok:
                    call.exit_code = 0
                elif call.name == "bash":
                    read_ending(call)
                    call.ok = False
    if run:
        yield run


def _session(header: Record) -> Run:
    name = word(header.get("id")) or digest(header)
    run = Run(name, "pi", harness="pi", session_id=name, cwd=word(header.get("cwd")), shares=[name])
    run.model_id = word(header.get("modelId"))
    run.saw(moment(header.get("timestamp")))
    if parent := word(header.get("parentSession") or header.get("branchedFrom")):
        # The parent is named by its file, `<time>_<id>.jsonl`.
        run.forked_from = re.split(r"[/\\]", parent)[-1].removesuffix(".jsonl").split("Z_", 1)[-1].rpartition("_")[2]
        run.shares.append(run.forked_from)
    return run


def _reply(run: Run, line: Record, when: int | None, waiting: dict[str, Call]) -> None:
    message = obj(line, "message")
    usage, blocks = obj(message, "usage"), objects(message.get("content"))
    key = digest(message.get("timestamp") or line.get("timestamp"), usage)
    read, written = count(usage.get("cacheRead")), count(usage.get("cacheWrite"))
    tokens = count(usage.get("input")) + read + written, count(usage.get("output"))
    model, cost = word(message.get("model")), number(obj(usage, "cost").get("total"))
    run.usage.append(Usage(key, model, *tokens, read, written, cost=cost, time_ns=when))
    run.model_id = (model or run.model_id) if any(tokens) else (run.model_id or model)
    run.outcome = _ENDINGS.get(str(message.get("stopReason")))
    run.final_text = text([block for block in blocks if block.get("type") == "text"]).strip() or run.final_text
    for block in blocks:
        if block.get("type") == "toolCall":
            call = Call(word(block.get("name")) or "unknown", block.get("arguments"), f"{key} {block.get('id')}")
            call.start_ns, call.cwd = when, run.cwd
            waiting[str(block.get("id"))] = call
            run.calls.append(call)
