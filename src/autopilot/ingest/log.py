"""Turns a file into JSON records, whether it holds one a line or a single document."""

import gzip
import io
import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import Any, TextIO

from autopilot.ingest.stamps import matches
from autopilot.ingest.values import Record, loads, objects

MAX_FILE = 2 << 30  # after unzipping
MAX_DOCUMENT = 256 << 20  # what is parsed at once: a line, or a file that is one document
HEAD_LINES = 2000  # a file with no record in this many lines is not a log
HEAD_RECORDS = 200

_OPENS_DOCUMENT = re.compile(r'\s*(?:\{\s*(?:"|$)|\[\s*(?:\{|$))')
_TAIL_OF_RECORD = re.compile(r'"\s*[:,}\]]')


class Unreadable(Exception):
    """A file that may be a trace and cannot be read. The message says why."""


class Log:
    """An open file. `head` is its first records, for recognising it; `records()` yields all of them, once."""

    def __init__(self, path: Path, stream: TextIO) -> None:
        self.path = path
        self.damaged: list[int] = []  # line numbers
        self.noise = 0  # lines that were never records, such as stderr
        self.is_cut = False  # the last line is incomplete
        self.is_companion = False  # what it holds is read with another file
        self.problems: list[str] = []  # anything else that was lost
        self.sidecars: dict[str, str] = {}  # each pattern that `beside` looked for, and the state of what it found
        self._damage_taken = 0
        self._stream = stream
        lines = self._lines()
        first = list(islice(lines, HEAD_LINES if self._is_text() else 0))
        self.opening = "".join(line[:4096] for line in first[:200]).lstrip()
        self._rest = self._parse(first, lines)
        self.head: list[Record] = list(islice(self._rest, 1))

    def widen(self) -> None:
        """Read more records into `head`, for a log whose first is only bookkeeping."""
        self.head += islice(self._rest, HEAD_RECORDS)

    def records(self) -> Iterator[Record]:
        return chain(self.head, self._rest)

    def take_damage(self) -> int:
        """How many lines were damaged since the last call, for a reader that knows which run they belong to."""
        taken, self._damage_taken = self._damage_taken, len(self.damaged)
        return self._damage_taken - taken

    def beside(self, pattern: str) -> list[Path]:
        """The files that match a glob pattern. The log is read again when they change, appear or go."""
        found, self.sidecars[pattern] = matches(pattern)
        return [Path(path) for path in found]

    def _is_text(self) -> bool:
        opening = self._stream.read(1024)
        self._stream.seek(0)
        return "\0" not in opening or opening.lstrip("\0 \r\n")[:1] == "{"

    def _lines(self) -> Iterator[str]:
        size = 0
        try:
            while line := self._stream.readline(MAX_DOCUMENT + 1):
                size += len(line)
                if len(line) > MAX_DOCUMENT:
                    raise Unreadable(f"a line is over the limit of {MAX_DOCUMENT >> 20} MB")
                if size > MAX_FILE:
                    raise Unreadable(f"it unzips to over the limit of {MAX_FILE >> 20} MB")
                yield line
        except EOFError:
            self.problems.append("the gzip stream ends early")

    def _parse(self, first: list[str], rest: Iterator[str]) -> Iterator[Record]:
        start = next((at for at, line in enumerate(first) if _OPENS_DOCUMENT.match(line)), None)
        if start is None:
            return iter(())
        if _parsed(first[start]) is None and (
            first[start].lstrip()[0] == "[" or not any(line[0] == "{" and _parsed(line) for line in first)
        ):
            return self._document(first[start:])
        return self._by_line(chain(first, rest))

    def _document(self, first: list[str]) -> Iterator[Record]:
        whole = "".join(first)
        try:
            whole += self._stream.read(max(0, MAX_DOCUMENT + 1 - len(whole)))
        except EOFError:
            raise Unreadable("the gzip stream ends early") from None
        if len(whole) > MAX_DOCUMENT:
            raise Unreadable(f"it is one JSON document of over {MAX_DOCUMENT >> 20} MB, which is the limit")
        try:
            document = loads(whole)
        except json.JSONDecodeError as error:
            if error.msg != "Extra data" or "{" in whole[error.pos :]:
                self.problems.append(f"not valid JSON at line {error.lineno}: {error.msg}")
                return iter(())
            document = loads(whole[: error.pos])  # stderr follows it
        return iter(objects(document) if isinstance(document, list) else [document])

    def _by_line(self, lines: Iterator[str]) -> Iterator[Record]:
        broken: list[int] = []
        for at, line in enumerate(lines, 1):
            value = _parsed(line) if len(line) > 2 else None
            if not isinstance(value, dict):
                if line.isspace():
                    continue
                if not objects(value) and (value := _after_noise(line)) is None:
                    if _was_record(line):
                        broken.append(at)
                    else:
                        self.noise += 1
                    continue
            if broken:
                self.damaged += broken
                broken = []
            if isinstance(value, dict):
                yield value
            else:
                yield from objects(value)
        self.damaged += broken[:-1]
        self.is_cut = bool(broken)


@contextmanager
def open_log(path: Path) -> Iterator[Log]:
    with path.open("rb") as raw:
        if os.fstat(raw.fileno()).st_size > MAX_FILE:
            raise Unreadable(f"it is over the limit of {MAX_FILE >> 20} MB")
        data: Any = gzip.GzipFile(fileobj=raw) if raw.peek(2)[:2] == b"\x1f\x8b" else raw
        with io.TextIOWrapper(data, json.detect_encoding(data.peek(4)[:4]), errors="replace", newline="\n") as stream:
            yield Log(path, stream)


def _parsed(line: str) -> Any:
    try:
        return loads(line)
    except (ValueError, RecursionError):
        return None


def _after_noise(line: str) -> Record | None:
    """The record on a line that starts with something else: stderr with no newline, or the BOM of a joined file."""
    start = line.find('{"')
    value = _parsed(line[start:]) if start > 0 else None
    return value if isinstance(value, dict) and ("type" in value or line[0] == "\ufeff") else None


def _was_record(line: str) -> bool:
    """Whether a line that does not parse is a piece of a record, and not a program's chatter."""
    line = line.strip()
    if line[:1] == "{" or "\0" in line or "\ufffd" in line:
        return True
    return line.endswith("}") and line.count("}") > line.count("{") and bool(_TAIL_OF_RECORD.search(line))
