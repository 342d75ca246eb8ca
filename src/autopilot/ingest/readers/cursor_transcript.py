"""Cursor's `agent-transcripts`. They hold the words and the calls, and no results, times or tokens.

As `cursor`. Older versions left the calls out, so a transcript with none is incomplete.
"""

import re
from collections.abc import Iterator

from autopilot.ingest.model import Call, Run
from autopilot.ingest.readers import content
from autopilot.ingest.readers.content_id import identify
from autopilot.ingest.reading.layout import ANY, Layout
from autopilot.ingest.reading.log import Log
from autopilot.ingest.values import Record, obj, objects, text, word

_SESSION = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_ENDINGS = {"success": "completed", "aborted": "interrupted", "error": "failed"}

_BLOCK = Layout("type", read="text tool_use", ignored="thinking image", fields=ANY)
LAYOUT = Layout(
    lambda line: line.get("role") or line.get("type"),
    read="user assistant turn_ended",
    inside={"message": Layout(inside={"content": _BLOCK})},
)


def recognises(record: Record) -> bool:
    is_bare = record.keys() == {"role", "message"} and record["role"] in ("user", "assistant")
    return is_bare and isinstance(obj(record, "message").get("content"), list)


def read(log: Log) -> Iterator[Run]:
    lines, name = list(log.records()), log.path.name.partition(".")[0]
    # Older versions left the calls out, so a transcript with none does not show that none was made.
    run = Run("", "cursor", harness="cursor", implies_calls=True)
    subagent = name if log.path.parent.name == "subagents" else None
    for line in lines:
        blocks = objects(obj(line, "message").get("content"))
        run.outcome = _ENDINGS.get(str(line.get("status")))
        for block in blocks:
            if block.get("type") == "tool_use":
                tool = word(block.get("name")) or "unknown"
                call = Call(tool, block.get("input"), f"{subagent} {len(run.calls)}", subagent_id=subagent)
                call.kind = "edit" if tool == "Delete" else None
                run.calls.append(call)
            elif line.get("role") == "user":
                _prompt(run, text(block.get("text")), subagent)
            elif block.get("type") == "text":  # the mark stands for its thinking
                words = text(block.get("text")).rstrip().removesuffix("[REDACTED]")
                content.say(run, "assistant", words, subagent_id=subagent)
            else:
                content.say(run, "assistant", block, subagent_id=subagent)
    if subagent:
        run.run_id = run.session_id = log.path.parent.parent.name
        run.piece, run.aliases, run.subagents = subagent, [subagent], [subagent] if run.calls else []
    elif _SESSION.fullmatch(name) or log.path.parent.parent.name == "agent-transcripts":
        run.run_id = run.session_id = name
    else:
        identify(run, lines, next((at for at, line in enumerate(lines) if line.get("role") == "assistant"), None))
    yield run


def _prompt(run: Run, words: str, subagent: str | None) -> None:
    before, opened, rest = words.partition("<user_query>")
    query, _, after = rest.partition("</user_query>")
    content.say(run, "user", before, injected="context" if opened else None, subagent_id=subagent)
    run.say("user", query, subagent_id=subagent)
    run.say("user", after, injected="context", subagent_id=subagent)
