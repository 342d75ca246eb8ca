"""What an expression of Python or JavaScript may stand for, and what running the code would do."""

from dataclasses import dataclass, field
from typing import Any

from tree_sitter import Node

from autopilot.facts.texts import HOLE, UNTOLD, Contents, Text

MAX_TEXT = 1 << 20


@dataclass(frozen=True, slots=True)
class Name:
    """A module, or something that is reached from one, such as `os.path.join`. Any unbound name is one."""

    dotted: str


@dataclass(frozen=True, slots=True)
class Place:
    """A `pathlib.Path`."""

    path: str


@dataclass(eq=False, slots=True)
class Function:
    node: Node


@dataclass(eq=False, slots=True)
class Effect:
    """`kind` is an action on a file, or `append`, `copy`, `move`, `chdir`, `import`, `call`, `shell`, `argv`
    or `unread`.

    One that opens a file is also the value of the open file.
    """

    kind: str
    line: int  # of the outermost statement that brings it about
    subject: str = ""  # a path, a script, or why something is unread
    text: Text = None  # what is written, or where to a file is copied
    words: list[str] = field(default_factory=list)
    folder: str = ""
    is_attempt: bool = False  # it is in a part of a module that nothing is seen to call


# Besides those: a str, a list, a dict, `Contents`, an int, or None for any other value.
Value = Any


def as_text(value: Value) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, Place):
        return value.path
    if isinstance(value, Name):
        return "python" if value.dotted == "sys.executable" else "node" if value.dotted == "process.execPath" else HOLE
    return str(value) if type(value) is int else HOLE


def as_content(value: Value) -> Text:
    if isinstance(value, Contents):
        return value
    text = as_text(value)
    return text if text.replace(HOLE, "").strip() or UNTOLD not in text else None


def joined(values: list[Value], separator: str = "") -> str:
    texts = [as_text(value) for value in values]
    return separator.join(texts) if sum(map(len, texts)) + len(separator) * len(texts) <= MAX_TEXT else HOLE


def as_path(values: list[Value]) -> str:
    path = ""
    for step in map(as_text, values):
        path = step if not path or step.startswith("/") else f"{path.rstrip('/')}/{step}"
    return path[:5_000] or "."
