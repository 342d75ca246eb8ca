"""A bare array of OpenAI chat messages, as some Harbor agents keep in place of ATIF."""

import re
from collections.abc import Iterator

from autopilot.ingest.log import Log
from autopilot.ingest.model import Call, Run
from autopilot.ingest.readers import mini_swe_agent
from autopilot.ingest.readers.content_id import identify
from autopilot.ingest.readers.results import last_words, read_ending
from autopilot.ingest.tools import KINDS
from autopilot.ingest.values import Record, obj, objects, text, word

# How agents without function calling write an action into their reply.
ACTION_IN_TEXT = re.compile(
    r'<function=|<tool_call>|<keystrokes|"keystrokes"|"tool_calls"|```(?:bash|mswea_bash_command)\b'
)


def recognises(record: Record) -> bool:
    return record.get("role") == "assistant" and ("tool_calls" in record or "content" in record)


def read(log: Log) -> Iterator[Run]:
    messages = list(log.records())
    if mini_swe_agent.is_bare(messages):
        yield mini_swe_agent.trajectory(log, {"messages": messages})
        return
    run = Run("", "chat")
    run.calls = _calls_in(messages)
    replies = [at for at, message in enumerate(messages) if message.get("role") == "assistant"]
    run.final_text = last_words(messages)
    run.unrecorded_work = not run.calls and any(
        ACTION_IN_TEXT.search(text(messages[at].get("content"))) for at in replies
    )
    identify(run, messages, replies[0] if replies else None)
    yield run


def _calls_in(messages: list[Record]) -> list[Call]:
    calls = []
    waiting: dict[str, list[Call]] = {}
    for message in messages:
        for asked in objects(message.get("tool_calls")):
            function = obj(asked, "function")
            calls.append(Call(word(function.get("name")) or "unknown", function.get("arguments"), str(asked.get("id"))))
            waiting[calls[-1].id] = [*(waiting.get(calls[-1].id, []) if calls[-1].id == "None" else []), calls[-1]]
        if message.get("role") == "tool" and (unanswered := waiting.get(str(message.get("tool_call_id")))):
            call = unanswered.pop(0)
            call.output = text(message.get("content"))
            if KINDS.get(call.name.lower()) == "shell":
                read_ending(call)
    return calls
