"""Reads a JSON object that is mostly one long list, an item at a time."""

import json
import re
from collections.abc import Iterator
from typing import Any, TextIO

from autopilot.ingest.values import Record, loads, objects

_CHUNK = 4 << 20
_SPACE = re.compile(r"[\s,:]*")
_LENIENT = json.JSONDecoder(strict=False)


class TooLarge(Exception):
    pass


class _Cursor:
    def __init__(self, stream: TextIO, limit: int) -> None:
        self._stream, self._limit, self._text, self._at = stream, limit, "", 0

    def _extend(self) -> bool:
        held = len(self._text) - self._at
        if held > self._limit:
            raise TooLarge
        more = self._stream.read(min(max(held, _CHUNK), self._limit + 1 - held))
        self._text, self._at = self._text[self._at :] + more, 0
        return bool(more)

    def peek(self) -> str:
        """The next mark that is no separator. It is empty at the end."""
        while True:
            if space := _SPACE.match(self._text, self._at):
                self._at = space.end()
            if self._at < len(self._text) or not self._extend():
                return self._text[self._at : self._at + 1]

    def takes(self, mark: str) -> bool:
        found = self.peek() == mark
        self._at += found
        return found

    def value(self) -> Any:
        self.peek()
        while True:
            try:
                end = _LENIENT.raw_decode(self._text, self._at)[1]
            except json.JSONDecodeError as error:
                may_go_on = len(self._text) - error.pos < 16 or error.msg.startswith("Unterminated")
                if not (may_go_on and self._extend()):
                    raise ValueError(error.msg) from None
            else:
                start, self._at = self._at, end
                return loads(self._text[start:end])


def pieces(stream: TextIO, key: str, limit: int) -> Iterator[Record]:
    """Of each object in a row: its fields before the list under `key`, and then the list's items.

    Raises ValueError where it stops being JSON, and TooLarge at a piece of over `limit` characters.
    """
    cursor = _Cursor(stream, limit)
    while cursor.takes("{"):
        fields: Record = {}
        has_list = False
        while not cursor.takes("}"):
            name = str(cursor.value())
            if name == key and cursor.takes("["):
                has_list = True
                yield fields
                while not cursor.takes("]"):
                    yield from objects([cursor.value()])
            elif has_list:
                cursor.value()
            else:
                fields[name] = cursor.value()
        if not has_list:
            yield fields
