"""What `opencode run --format json` prints: each part of the replies, once it is finished.

As `opencode-stream`. It has no prompt, model or subagents' calls.
"""

from collections.abc import Iterator

from autopilot.ingest.model import Run
from autopilot.ingest.readers import opencode
from autopilot.ingest.reading.layout import Layout
from autopilot.ingest.reading.log import Log
from autopilot.ingest.values import Record, digest, moment, obj, word

_KINDS = ("step_start", "step_finish", "tool_use", "text", "reasoning", "error")
LAYOUT = Layout("type", read=" ".join(_KINDS), fields="timestamp sessionID error", inside={"part": opencode.PART})


def recognises(record: Record) -> bool:
    return "sessionID" in record and record.get("type") in _KINDS and ("part" in record or "error" in record)


def read(log: Log) -> Iterator[Run]:
    runs: dict[str, Run] = {}
    mid_step: dict[str, bool] = {}
    seen = set()
    for line in log.records():
        kind, part = line.get("type"), obj(line, "part")
        if not (name := word(line.get("sessionID"))) or (key := digest(line)) in seen:
            continue
        seen.add(key)
        if name not in runs:
            runs[name] = Run(name, "opencode-stream", harness="opencode", session_id=name)
        run, when = runs[name], moment(line.get("timestamp"))
        run.saw(when)
        opencode.add_part(run, "assistant", part, str(part.get("messageID")), when)
        if kind == "step_start":
            run.outcome, mid_step[name] = None, True
        elif kind == "step_finish":
            opencode.add_usage(run, part, key, when)
            run.outcome, mid_step[name] = opencode.ENDINGS.get(str(part.get("reason", "stop"))), False
        elif kind == "error":
            run.outcome = opencode.failure(obj(line, "error"))
    for name, run in runs.items():
        if mid_step.get(name):  # a call that was still running has not been printed
            run.lacks("cut_off", "a step that did not finish")
        yield run
