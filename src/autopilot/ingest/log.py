"""Turns a file into JSON records, whether it holds one a line or a single document."""

import gzip
import io
import json
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import Any, BinaryIO

import msgspec
import orjson

from autopilot.ingest.stamps import matches
from autopilot.ingest.values import Record, loads, objects

MAX_FILE = 2 << 30  # after unzipping
MAX_DOCUMENT = 256 << 20  # what is parsed at once: a line, or a file that is one document
HEAD_LINES = 2000  # a file with no record in this many lines is not a log
_HEAD_SIZE = 1 << 20
_HEAD_RECORDS = 200

TOO_DEEP = "JSON nested deeper than the limit of 1,000 levels"

_OPENS_DOCUMENT = re.compile(r'\s*(?=\{\s*(?:"|$)|\[\s*(?:\{|$))')
_TAIL_OF_RECORD = re.compile(r'"\s*[:,}\]]')
_LENIENT = json.JSONDecoder(strict=False)


class Unreadable(Exception):
    """A file that may be a trace and cannot be read. The message says why."""


class Log:
    """An open file. `head` is its first records, for recognising it; `records()` yields all of them, once."""

    def __init__(self, path: Path, stream: BinaryIO) -> None:
        self.path = path
        self.damaged: list[int] = []  # line numbers
        self.is_cut = False  # the last line is incomplete
        self.is_companion = False  # what it holds is read with another file
        self.problems: list[str] = []  # anything else that was lost
        self.sidecars: dict[str, str] = {}  # each pattern that `beside` looked for, and the state of what it found
        self._damage_taken = 0
        self._stream = stream
        self._decode: Callable[[bytes], Any] = orjson.loads
        lines = self._lines()
        first = _look_ahead(lines)
        self.opening = _text(b"".join(line[:4096] for line in first[:50])).lstrip()
        self._rest = self._parse(first, lines)
        self.head: list[Record] = list(islice(self._rest, 1))

    def widen(self) -> None:
        """Read more records into `head`, for a log whose first is only bookkeeping."""
        self.head += islice(self._rest, _HEAD_RECORDS)

    def records(self, only: msgspec.json.Decoder[Any] | None = None) -> Iterator[Record]:
        """`only` may decode just the keys that a reader needs, for speed. A line that it refuses is parsed whole."""
        self._decode = only.decode if only else orjson.loads
        return chain(self.head, self._rest)

    def take_damage(self) -> int:
        """How many lines were damaged since the last call, for a reader that knows which run they belong to."""
        taken, self._damage_taken = self._damage_taken, len(self.damaged)
        return self._damage_taken - taken

    def beside(self, pattern: str) -> list[Path]:
        """The files that match a glob pattern. The log is read again when they change, appear or go."""
        found, self.sidecars[pattern] = matches(pattern)
        return [Path(path) for path in found]

    def _lines(self) -> Iterator[bytes]:
        size, readline = 0, self._stream.readline
        try:
            while line := readline(MAX_DOCUMENT + 1):
                size += len(line)
                if len(line) > MAX_DOCUMENT:
                    raise Unreadable(f"a line is over the limit of {MAX_DOCUMENT >> 20} MB")
                if size > MAX_FILE:
                    raise Unreadable(f"it unzips to over the limit of {MAX_FILE >> 20} MB")
                yield line
        except EOFError:
            self.problems.append("the gzip stream ends early")

    def _parse(self, first: list[bytes], rest: Iterator[bytes]) -> Iterator[Record]:
        start = next((at for at, line in enumerate(first) if _OPENS_DOCUMENT.match(_text(line[:1024]))), None)
        if start is None:
            return iter(())
        opener, later = first[start], first[start + 1 :]
        is_by_line = bool(later) and bool(
            _parsed(opener)
            or (opener.lstrip()[:1] != b"[" and any(line[:1] == b"{" and _parsed(line) for line in later))
        )
        return self._by_line(chain(first, rest)) if is_by_line else self._documents(b"".join(first[start:]))

    def _documents(self, whole: bytes) -> Iterator[Record]:
        """One document, or several indented ones in a row as `jq` prints them, or one followed by stderr."""
        try:
            while len(whole) <= MAX_DOCUMENT and (more := self._stream.read(max(len(whole), _HEAD_SIZE))):
                whole += more
        except EOFError:
            raise Unreadable("the gzip stream ends early") from None
        if len(whole) > MAX_DOCUMENT:
            raise Unreadable(f"it is one JSON document of over {MAX_DOCUMENT >> 20} MB, which is the limit")
        found, at = [], 0
        try:
            found.append(orjson.loads(whole))
        except orjson.JSONDecodeError:
            text = _text(whole)
            while opening := _OPENS_DOCUMENT.match(text, at):
                try:
                    at = _LENIENT.raw_decode(text, opening.end())[1]
                    found.append(loads(text[opening.end() : at]))
                except ValueError as error:
                    self.problems.append(f"not valid JSON ({error})")
                    break
        return (record for value in found for record in objects(value if isinstance(value, list) else [value]))

    def _by_line(self, lines: Iterator[bytes]) -> Iterator[Record]:
        broken: list[int] = []
        last_broken = b""
        for at, line in enumerate(lines, 1):
            try:
                value = self._decode(line)
            except (ValueError, RecursionError, msgspec.DecodeError):
                try:
                    value = None if line.isspace() else _salvaged(_text(line))
                except RecursionError:
                    self.damaged.append(at)
                    self.problems[:] = [TOO_DEEP]
                    continue
                if value is None and _was_record(_text(line)):
                    broken.append(at)
                    last_broken = line
            if type(value) is dict or objects(value):
                if broken:
                    self.damaged += broken
                    broken = []
                if type(value) is dict:
                    yield value
                else:
                    yield from objects(value)
        self.is_cut = bool(broken) and _stops_short(_text(last_broken))
        self.damaged += broken[:-1] if self.is_cut else broken


@contextmanager
def open_log(path: Path) -> Iterator[Log]:
    with path.open("rb", buffering=1 << 17) as raw:
        if os.fstat(raw.fileno()).st_size > MAX_FILE:
            raise Unreadable(f"it is over the limit of {MAX_FILE >> 20} MB")
        stream: Any = raw
        if stream.peek(2)[:2] == b"\x1f\x8b":
            stream = gzip.GzipFile(fileobj=raw)
        opening = stream.peek(1024)[:1024]
        encoding = json.detect_encoding(opening)
        if "\0" in (start := opening.decode(encoding, "ignore")) and start.lstrip("\0")[:1] != "{":
            stream = io.BytesIO()  # binary
        elif encoding == "utf-8-sig":
            stream.read(3)
        elif encoding != "utf-8":  # as PowerShell saves a command's output
            whole = stream.read(MAX_DOCUMENT + 1)
            if len(whole) > MAX_DOCUMENT:
                raise Unreadable(f"it is {encoding} and over the limit of {MAX_DOCUMENT >> 20} MB for that")
            stream = io.BytesIO(whole.decode(encoding, "replace").encode())
        yield Log(path, stream)


def _text(data: bytes) -> str:
    return data.decode(errors="replace")


def _look_ahead(lines: Iterator[bytes]) -> list[bytes]:
    first, size = [], 0
    for line in islice(lines, HEAD_LINES):
        first.append(line)
        size += len(line)
        if size > _HEAD_SIZE and len(first) > 2:
            break
    return first


def _parsed(line: bytes) -> Any:
    try:
        return loads(_text(line))
    except (ValueError, RecursionError):
        return None


def _salvaged(line: str) -> Any:
    """The record on a line that strict JSON refuses, also behind stderr with no newline or the BOM of a joined file."""
    line = line.lstrip("\ufeff\0")
    for start in dict.fromkeys((0, max(0, line.find('{"')))):
        try:
            value = loads(line[start:])
        except ValueError:
            continue
        if start == 0 or (isinstance(value, dict) and "type" in value):
            return value
    return None


def _was_record(line: str) -> bool:
    """Whether a line that does not parse is a piece of a record, and not a program's chatter."""
    line = line.strip()
    if line[:1] == "{" or line[:2] == "[{" or "\0" in line or "\ufffd" in line:
        return True
    return line.endswith("}") and line.count("}") > line.count("{") and bool(_TAIL_OF_RECORD.search(line))


def _stops_short(line: str) -> bool:
    """Whether a line that does not parse was cut off, and is not whole with a fault in it."""
    line = line.strip()
    try:
        _LENIENT.decode(line)
    except json.JSONDecodeError as error:
        return not line.endswith("}") or error.pos >= len(line) or error.msg.startswith("Unterminated")
    return False
