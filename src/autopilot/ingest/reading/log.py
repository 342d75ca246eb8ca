"""Turns a file into JSON records, whether it holds one a line or a single document."""

import io
import json
import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import Any, BinaryIO
from zipfile import ZipFile, ZipInfo

import msgspec
import orjson

from autopilot.ingest.model import Gap
from autopilot.ingest.reading.layout import Layout, Unread
from autopilot.ingest.reading.packed import DAMAGE, member, unpacked, unpacks_to_over
from autopilot.ingest.reading.piecewise import TooLarge, pieces
from autopilot.ingest.reading.stamps import matches
from autopilot.ingest.values import Record, loads, objects, word

MAX_FILE = 2 << 30  # after unzipping
MAX_DOCUMENT = 256 << 20  # what is parsed at once: a line, or a file that is one document
HEAD_LINES = 2000  # a file with no record in this many lines is not a log
_HEAD_SIZE = 1 << 20
_HEAD_RECORDS = 200

TOO_DEEP = "JSON nested deeper than the limit of 1,000 levels"

_OPENS_DOCUMENT = re.compile(r'\s*(?=\{\s*(?:"|$)|(?:\[\s*){1,2}(?:\{|$))')
_TAIL_OF_RECORD = re.compile(r'"\s*[:,}\]]')
_LATER_DOCUMENT = re.compile(r'^(?=\{\s*")', re.MULTILINE)
# zip, tar, 7z, rar, xz and bzip2.
_ARCHIVE = re.compile(rb"PK\x03\x04|.{257}ustar[\0 ]|7z\xbc\xaf|Rar!\x1a|\xfd7zXZ|BZh\d1AY", re.DOTALL)
# How Inspect opens a JSON log, which may hold gigabytes of samples.
_OPENS_SAMPLES = re.compile(rb'(?:\xef\xbb\xbf)?\s*\{\s*"version":\s*\d+,\s*"status":\s*"\w+",\s*"eval":')
_LENIENT = json.JSONDecoder(strict=False)


class Unreadable(Exception):
    """A file that may be a trace and cannot be read. The message says why."""


class Log:
    """An open file. `head` is its first records, for recognising it; `records()` yields all of them, once."""

    def __init__(
        self, path: Path, stream: BinaryIO, is_archive: bool = False, magic: bytes = b"", has_samples: bool = False
    ) -> None:
        self.path, self.is_archive = path, is_archive
        self.magic = magic  # the opening bytes of a binary file, as they are on disk
        self.layout = Layout("type")  # its reader's. Until it has one, nothing is known
        self.unread: Counter[Unread] = Counter()
        self.gaps: dict[tuple[str | None, Gap], None] = {}  # each with its session, if it names one
        self.position = 0  # how many records have been given out
        self.array_starts: dict[int, Record] = {}  # the first message of each array of them among others, by `id`
        self._line = b""
        self.damaged: list[int] = []  # line numbers
        self.is_cut = False  # the last line is incomplete
        self.is_companion = False  # what it holds is read with another file
        self.problems: list[str] = []  # anything else that was lost
        self.has_lost_runs = False  # it holds several, and some could not be read
        self.sidecars: dict[str, str] = {}  # each pattern that `beside` looked for, and the state of what it found
        self._damage_taken = 0
        self._is_stream_cut = False
        self._stream = stream
        self._decode: Callable[[bytes], Any] = orjson.loads
        lines = self._lines()
        first = [] if has_samples else _look_ahead(lines)
        self.opening = _text(b"".join(line[:4096] for line in first[:50])).lstrip()
        self._rest = self._samples() if has_samples else self._parse(first, lines)
        self.head: list[Record] = list(islice(self._rest, 1))

    def widen(self) -> None:
        """Read more records into `head`, for a log whose first is only bookkeeping."""
        self.head += islice(self._rest, _HEAD_RECORDS)

    def feed(self, records: Iterable[Record]) -> Iterator[Record]:
        """`records()` for a binary file, whose reader takes them from `path` itself."""
        self._rest = iter(records)
        return self.records()

    def records(self, only: msgspec.json.Decoder[Any] | None = None) -> Iterator[Record]:
        """`only` may decode just the keys that a reader needs, for speed. A line that it refuses is parsed whole."""
        self._decode = only.decode if only else orjson.loads
        head = self.head[self.position :]
        unread = self.layout.unread
        for at, record in enumerate(chain(head, self._rest)):
            self.position += 1
            if unread(record, []):
                # What is unknown is judged on all of its keys.
                whole = _parsed(self._line) if only and at >= len(head) else None
                session = word(record.get("sessionId") or record.get("session_id"))
                self.account(whole if isinstance(whole, dict) else record, self.layout, session)
            yield record

    def account(self, record: Record, layout: Layout, session: str | None = None) -> None:
        """Count what is unread in a record. A reader calls it for one that it pieced together or found elsewhere."""
        for found in layout.unread(record, []):
            self.unread[found] += 1
            if found.is_work:
                self.gaps[session, Gap("unread_record", found.kind)] = None

    def _ends_early(self, where: str) -> None:
        self.gaps[None, Gap("cut_off", where)] = None

    def take_damage(self) -> int:
        """How many lines were damaged since the last call, for a reader that knows which run they belong to."""
        taken, self._damage_taken = self._damage_taken, len(self.damaged)
        return self._damage_taken - taken

    def beside(self, pattern: str) -> list[Path]:
        """The files that match a glob pattern. The log is read again when they change, appear or go."""
        found, self.sidecars[pattern] = matches(pattern)
        return [Path(path) for path in found]

    def members(self, archive: ZipFile, entries: list[ZipInfo]) -> Iterator[Record]:
        """Some members of a zip file, each a JSON document. The limits are checked before any is unpacked."""
        if sum(entry.file_size for entry in entries) > MAX_FILE:
            raise Unreadable(f"it unzips to over the limit of {MAX_FILE >> 20} MB")
        if any(entry.file_size > MAX_DOCUMENT for entry in entries):
            raise Unreadable(f"a member unzips to over the limit of {MAX_DOCUMENT >> 20} MB")
        for entry in entries:
            try:
                yield from objects([loads(_text(member(archive, entry)))])
            except (ValueError, *DAMAGE) as error:
                self.has_lost_runs = True
                if len(self.problems) < 3:
                    self.problems.append(f"{entry.filename[:100]} is damaged ({error})")
                self._ends_early(entry.filename)

    def _samples(self) -> Iterator[Record]:
        count = 0
        try:
            for record in pieces(io.TextIOWrapper(self._stream, "utf-8", "replace"), "samples", MAX_DOCUMENT):
                count += 1
                yield record
        except TooLarge:
            raise Unreadable(f"a sample is over the limit of {MAX_DOCUMENT >> 20} MB") from None
        except (ValueError, EOFError) as error:
            if not count:
                raise Unreadable(f"not valid JSON ({error})") from None
            self.has_lost_runs = True
            self.problems.append(f"not valid JSON after {count - 1} samples ({error})")
            self._ends_early(f"sample {count}")

    def _lines(self) -> Iterator[bytes]:
        readline = self._stream.readline
        try:
            while line := readline(MAX_DOCUMENT + 1):
                if len(line) > MAX_DOCUMENT:
                    raise Unreadable(f"a line is over the limit of {MAX_DOCUMENT >> 20} MB")
                yield line
        except EOFError:
            self.problems.append("the compressed stream ends early")
            self._is_stream_cut = True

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
            raise Unreadable("the compressed stream ends early") from None
        if len(whole) > MAX_DOCUMENT:
            raise Unreadable(f"it is one JSON document of over {MAX_DOCUMENT >> 20} MB, which is the limit")
        found, at, rest = [], 0, ""
        try:
            found.append(orjson.loads(whole))
        except orjson.JSONDecodeError:
            text = _text(whole)
            while opening := _OPENS_DOCUMENT.match(text, at) or _LATER_DOCUMENT.search(text, at):
                start = opening.end()
                try:
                    at = _LENIENT.raw_decode(text, start)[1]
                    found.append(loads(text[start:at]))
                except ValueError as error:
                    self.problems.append(f"not valid JSON ({error})")
                    rest = f"document {len(found) + 1}"
                    break
        for value in found:
            for item in value if isinstance(value, list) else [value]:
                yield from self._array(item) if isinstance(item, list) else objects([item])
        if rest:
            self._ends_early(rest)

    def _array(self, items: list[Any]) -> list[Record]:
        if items and isinstance(first := items[0], dict) and not first.keys().isdisjoint(("role", "type")):
            self.array_starts[id(first)] = first
        return objects(items)

    def _by_line(self, lines: Iterator[bytes]) -> Iterator[Record]:
        broken: list[int] = []
        last_broken = b""
        for at, line in enumerate(lines, 1):
            try:
                value, self._line = self._decode(line), line
            except (ValueError, RecursionError, msgspec.DecodeError):
                self._line = b""
                try:
                    value = None if line.isspace() else _salvaged(_text(line))
                except RecursionError:
                    self.damaged.append(at)
                    self.problems[:] = [TOO_DEEP]
                    continue
                if value is None and _was_record(_text(line)):
                    broken.append(at)
                    last_broken = line
                elif value is None and (tail := _cut_behind_stderr(line)):
                    broken.append(at)
                    last_broken = tail
            if type(value) is dict or objects(value):
                if broken:
                    self.damaged += broken
                    broken = []
                if type(value) is dict:
                    yield value
                else:
                    yield from self._array(value)
        self.is_cut = bool(broken) and _stops_short(_text(last_broken))
        self.damaged += broken[:-1] if self.is_cut else broken
        if self.is_cut or self._is_stream_cut:
            self._ends_early(f"line {broken[-1]}" if self.is_cut else "the compressed stream")


@contextmanager
def open_log(path: Path) -> Iterator[Log]:
    with path.open("rb", buffering=1 << 17) as raw:
        if os.fstat(raw.fileno()).st_size > MAX_FILE:
            raise Unreadable(f"it is over the limit of {MAX_FILE >> 20} MB")
        stream, magic = unpacked(raw), b""
        opening = stream.peek(1024)[:1024]
        encoding = json.detect_encoding(opening)
        is_archive = bool(_ARCHIVE.match(opening))
        if is_archive or ("\0" in (start := opening.decode(encoding, "ignore")) and start.lstrip("\0")[:1] != "{"):
            magic, stream = opening if stream is raw else b"", io.BytesIO()  # binary
        elif stream is not raw and _is_bomb(path):
            raise Unreadable(f"it unzips to over the limit of {MAX_FILE >> 20} MB")
        elif encoding == "utf-8-sig":
            stream.read(3)
        elif encoding != "utf-8":  # as PowerShell saves a command's output
            whole = stream.read(MAX_DOCUMENT + 1)
            if len(whole) > MAX_DOCUMENT:
                raise Unreadable(f"it is {encoding} and over the limit of {MAX_DOCUMENT >> 20} MB for that")
            stream = io.BytesIO(whole.decode(encoding, "replace").encode())
        yield Log(path, stream, is_archive, magic, bool(_OPENS_SAMPLES.match(opening)))


def _is_bomb(path: Path) -> bool:
    with path.open("rb") as raw:
        return unpacks_to_over(raw, MAX_FILE)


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


def _cut_behind_stderr(line: bytes) -> bytes:
    """The start of a record at the very end of a file, where a program's chatter opens its line."""
    tail = line[line.find(b'{"') :] if b'{"' in line and line[-1:] != b"\n" else b""
    return tail if tail and _stops_short(_text(tail)) else b""
