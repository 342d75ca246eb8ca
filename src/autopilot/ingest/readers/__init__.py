"""One reader a format. A reader is a module with `LAYOUT`, `recognises` and `read`; add it to `_READERS`.

The manual's list of formats is made from their docstrings, whose second paragraph starts with the `log_format`.
"""

from collections.abc import Iterator
from typing import Protocol

from autopilot.ingest.model import Run
from autopilot.ingest.readers import (
    atif,
    chat,
    claude_stream,
    claude_transcript,
    cline,
    cline_task,
    codex_exec,
    codex_rollout,
    copilot,
    cursor_stream,
    cursor_transcript,
    gemini,
    hangar,
    harbor,
    inspect_log,
    langfuse,
    langsmith,
    mini_swe_agent,
    opencode,
    opencode_store,
    opencode_stream,
    openhands,
    openhands_sdk,
    otlp,
    pi,
    qwen,
    qwen_chat,
    qwen_stream,
    swe_agent,
)
from autopilot.ingest.reading.layout import Layout
from autopilot.ingest.reading.log import Log
from autopilot.ingest.values import Record


class Reader(Protocol):
    LAYOUT: Layout

    def recognises(self, record: Record) -> bool:
        """Whether one of a file's first records shows that it is in this format, and in no lookalike."""

    def read(self, log: Log) -> Iterator[Run]: ...


class BinaryReader(Reader, Protocol):
    def claims(self, log: Log) -> bool:
        """Whether a binary file is in this format: by `log.magic`, and then by a look inside `log.path`."""


_BINARY_READERS: tuple[BinaryReader, ...] = (
    opencode_store,
    inspect_log,
)
# Where two would take a file, the more particular comes first.
_READERS: tuple[Reader, ...] = (
    qwen,
    qwen_stream,
    qwen_chat,
    cursor_stream,
    cursor_transcript,
    cline,
    cline_task,
    copilot,
    opencode,
    opencode_stream,
    claude_transcript,
    claude_stream,
    codex_rollout,
    codex_exec,
    pi,
    gemini,
    inspect_log,
    atif,
    harbor,
    hangar,
    otlp,
    mini_swe_agent,
    swe_agent,
    openhands_sdk,
    openhands,
    langfuse,
    langsmith,
    chat,
)


def recognise(log: Log) -> Reader | None:
    if log.magic:
        return next((reader for reader in _BINARY_READERS if reader.claims(log)), None)
    if reader := _first_to_recognise(log.head):
        return reader
    log.widen()
    return _first_to_recognise(log.head)


def _first_to_recognise(records: list[Record]) -> Reader | None:
    return next((reader for record in records for reader in _READERS if reader.recognises(record)), None)
