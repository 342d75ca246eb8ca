"""The chats of early Qwen Code, which are Gemini CLI's with `qwen` as the speaker.

As `qwen-code`.
"""

from collections.abc import Iterator

from autopilot.ingest.model import Run
from autopilot.ingest.readers import gemini
from autopilot.ingest.reading.log import Log
from autopilot.ingest.values import Record, objects

LAYOUT = gemini.LAYOUT


def recognises(record: Record) -> bool:
    return "sessionId" in record and any(said.get("type") == "qwen" for said in objects(record.get("messages")))


def read(log: Log) -> Iterator[Run]:
    for said in (said for chat in log.head for said in objects(chat.get("messages")) if said.get("type") == "qwen"):
        said["type"] = "gemini"
    for run in gemini.read(log):
        run.log_format = run.harness = "qwen-code"
        yield run
