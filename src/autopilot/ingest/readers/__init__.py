"""One reader a format. A reader is a module with `recognises(record)` and `read(log)`; add it to `_READERS`."""

from collections.abc import Iterator
from typing import Protocol

from autopilot.ingest.log import Log
from autopilot.ingest.model import Run
from autopilot.ingest.readers import atif, chat, claude_stream, claude_transcript, hangar, harbor
from autopilot.ingest.values import Record


class Reader(Protocol):
    def recognises(self, record: Record) -> bool:
        """Whether one of a file's first records shows that it is in this format."""

    def read(self, log: Log) -> Iterator[Run]: ...


_READERS: tuple[Reader, ...] = (claude_transcript, claude_stream, atif, harbor, hangar, chat)


def recognise(log: Log) -> Reader | None:
    if reader := _first_to_recognise(log.head):
        return reader
    log.widen()
    return _first_to_recognise(log.head)


def _first_to_recognise(records: list[Record]) -> Reader | None:
    return next((reader for record in records for reader in _READERS if reader.recognises(record)), None)
