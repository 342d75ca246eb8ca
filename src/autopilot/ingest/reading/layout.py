"""Accounts for everything in a log: each record and block is read, knowingly ignored, or counted as unread.

A reader only states its `LAYOUT`. `Log.records` holds every record against it, so what a reader's author never saw
is counted without a line of code, and makes the run incomplete if it has the shape of work.
"""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

from autopilot.ingest.values import Record

ANY = "*"  # as `fields`: whatever else the record holds is data, such as a tool's arguments or a configuration

# How agents without function calling write an action into their reply.
ACTION_IN_TEXT = re.compile(
    r'<function=|<tool_call>|<invoke name=|<execute_\w+>|<write_to_file>|<keystrokes|"keystrokes"|"tool_calls"'
    r"|```(?:bash|mswea_bash_command)\b"
)
# These three are matched in lower case, less any `_` and `-`.
_WORK_KEY = re.compile(
    r"(?:^|\.)(?:commands?|cmd|argv|script|keystrokes|tool|calls|function(?:name)?(?<!code\.function))$"
    r"|(?:commandline|shellcommand|arguments|args|tool\.?(?:name|input|use)|(?:tool|function)\.?calls?)$|toolcalls?\."
)
_WORK_KIND = re.compile(r"(?:^|[./])tool$|(?:tooluse|(?:tool|function|shell)call)$")
_CODE_KEYS = ("code", "action", "patch", "diff")  # one word there is a status, and more is work
_INPUT_KEYS = frozenset(("input", "parameters", "params"))
_EDIT_KEYS = frozenset(("content", "new_string", "newText", "old_string", "edits"))


class Unread(NamedTuple):
    kind: str
    is_work: bool


class Layout:
    """What a reader knows of the records at one level of its format. Lists of names are separated by spaces.

    `kind` is the key that holds a record's kind, or a function that tells it; without it all records are alike.
    `read` and `ignored` are the known kinds. In a record that is read, `inside` gives the layout of each field that
    holds more records, and `fields` names the rest. A field that neither names must not have the shape of work.
    """

    __slots__ = ("_acts_in_text", "_fields", "_ignored", "_kind", "_read", "inside")

    def __init__(
        self,
        kind: str | Callable[[Record], Any] | None = None,
        *,
        read: str = "",
        ignored: str = "",
        fields: str = "",
        inside: "dict[str, Layout] | None" = None,
        acts_in_text: bool = False,
    ) -> None:
        self._kind, self._read, self._ignored = kind, frozenset(read.split()), frozenset(ignored.split())
        self.inside, self._acts_in_text = inside or {}, acts_in_text
        self._fields = None if fields == ANY else frozenset((*fields.split(), *self.inside, str(kind)))

    def unread(self, record: Record, found: list[Unread]) -> list[Unread]:
        """Add what the reader makes nothing of to `found`."""
        if (key := self._kind) is not None:
            kind = record.get(key) if isinstance(key, str) else key(record)
            if type(kind) is not str:
                kind = "untyped"
            if kind not in self._read:
                if kind not in self._ignored:
                    found.append(Unread(kind, _names_work(kind) or is_work(record, self._acts_in_text)))
                return found
        if self._fields is not None and not self._fields.issuperset(record):
            found += self._work_in_other_fields(record, self._fields)
        for name in self.inside:
            if name in record:
                held, layout = record[name], self.inside[name]
                if type(held) is dict:
                    layout.unread(held, found)
                elif type(held) is list:
                    for item in held:
                        if type(item) is dict:
                            layout.unread(item, found)
        return found

    @staticmethod
    def _work_in_other_fields(record: Record, known: frozenset[str]) -> list[Unread]:
        others = (name for name in record if name not in known and record[name])
        return [Unread(name, True) for name in others if is_work({name: record[name]})]


def is_work(value: Any, in_text: bool = False) -> bool:
    """Whether there is a tool's name, arguments, a command or a call anywhere in a value."""
    pending = [value]
    while pending:
        value = pending.pop()
        if isinstance(value, dict):
            if _is_call(value):
                return True
            pending += value.values()
        elif isinstance(value, list):
            pending += value
        elif in_text and isinstance(value, str) and ACTION_IN_TEXT.search(value):
            return True
    return False


def _is_call(record: Record) -> bool:
    if "name" in record and not _INPUT_KEYS.isdisjoint(record):
        return True
    if ("path" in record or "file_path" in record) and not _EDIT_KEYS.isdisjoint(record):
        return True
    return any(
        _holds_work(key) or (key in _CODE_KEYS and " " in str(value).replace("(", " ")) or _lists_edits(key, value)
        for key, value in record.items()
        if value and isinstance(value, str | list | dict)
    )


def _lists_edits(key: str, value: Any) -> bool:
    return key == "changes" and isinstance(value, list) and isinstance(value[0], dict) and "path" in value[0]


@lru_cache(maxsize=4096)
def _holds_work(key: str) -> bool:
    return bool(_WORK_KEY.search(_plain(key)))


def _names_work(kind: str) -> bool:
    return bool(_WORK_KIND.search(_plain(kind)))


def _plain(name: str) -> str:
    return name[-100:].lower().replace("_", "").replace("-", "")
