"""One reader a format. A reader is a module with `recognises(record)` and `read(log)`; add it to `_READERS`."""

from collections.abc import Iterator
from typing import Protocol

from autopilot.ingest.log import Log
from autopilot.ingest.model import Run
from autopilot.ingest.readers import (
    atif,
    chat,
    claude_stream,
    claude_transcript,
    codex_exec,
    codex_rollout,
    gemini,
    hangar,
    harbor,
    mini_swe_agent,
    openhands,
    openhands_sdk,
    otlp,
    pi,
    swe_agent,
)
from autopilot.ingest.values import Record


class Reader(Protocol):
    def recognises(self, record: Record) -> bool:
        """Whether one of a file's first records shows that it is in this format."""

    def read(self, log: Log) -> Iterator[Run]: ...


# Where two would take a file, the more particular comes first.
_READERS: tuple[Reader, ...] = (
    claude_transcript,
    claude_stream,
    codex_rollout,
    codex_exec,
    pi,
    gemini,
    atif,
    harbor,
    hangar,
    otlp,
    mini_swe_agent,
    swe_agent,
    openhands_sdk,
    openhands,
    chat,
)


def recognise(log: Log) -> Reader | None:
    if reader := _first_to_recognise(log.head):
        return reader
    log.widen()
    return _first_to_recognise(log.head)


def _first_to_recognise(records: list[Record]) -> Reader | None:
    return next((reader for record in records for reader in _READERS if reader.recognises(record)), None)
