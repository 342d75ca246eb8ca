"""Reads the YAML and JSON that people write, within limits, and remembers where each field stood."""

import hashlib
import json
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NoReturn

import yaml

from autopilot.errors import InputError

MIB = 2**20
MAX_YAML_BYTES = MIB
MAX_JSON_BYTES = 16 * MIB
MAX_DEPTH = 100
_TOO_DEEP = f"it nests more than {MAX_DEPTH} levels deep"
_NULLS = ("", "~", "null", "Null", "NULL")
_NUMBER = re.compile(r"[-+]?(0|[1-9][0-9]{0,99})(\.[0-9]+)?([eE][-+]?[0-9]{1,2})?")
_SURROGATE = re.compile("[\ud800-\udfff]")

Place = tuple[str | int, ...]


class Plain(str):
    """An unquoted YAML scalar. It is the text as typed until a field asks for its value, so `no` and `1.10` survive."""

    @property
    def value(self) -> Any:
        if self in _NULLS:
            return None
        if self.lower() in ("true", "false"):
            return self.lower() == "true"
        if _NUMBER.fullmatch(self):
            return json.loads(self.removeprefix("+"))
        return str(self)


def typed(value: Any) -> Any:
    """Parsed YAML as JSON data: only `true`, `false`, `null` and decimal numbers stop being text."""
    if isinstance(value, Plain):
        return value.value
    if isinstance(value, dict):
        return {str(key): typed(item) for key, item in value.items()}
    return [typed(item) for item in value] if isinstance(value, list) else value


def digest(value: Any) -> str:
    """The SHA-256 of JSON data with its keys sorted and no white space."""
    return hashlib.sha256(json.dumps(value, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


@dataclass(frozen=True)
class Document:
    name: str
    content: Any
    lines: dict[Place, int] = field(default_factory=dict)

    def error(self, place: Place, problem: str) -> InputError:
        known = (place[:length] for length in range(len(place), 0, -1) if place[:length] in self.lines)
        line = self.lines.get(next(known, ()))
        path = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in place).removeprefix(".")
        return InputError(": ".join(filter(None, [f"{self.name}:{line}" if line else self.name, path, problem])))


def read_document(path: Path) -> Document:
    """Read a file as YAML if its name says so, else as JSON."""
    parse, limit = (parse_yaml, MAX_YAML_BYTES) if is_yaml(path) else (parse_json, MAX_JSON_BYTES)
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    if len(data) > limit:
        raise InputError(f"{path}: the file is larger than the limit of {limit // MIB} MiB")
    return parse(data, str(path))


def is_yaml(path: Path) -> bool:
    return path.suffix.lower() in (".yaml", ".yml")


def parse_json(data: bytes | str, name: str) -> Document:
    try:
        return Document(name, _storable(json.loads(data, object_pairs_hook=_without_repeats), 0))
    except json.JSONDecodeError as error:
        near = (
            f"near {error.doc[max(0, error.pos - 15) : error.pos + 15]!r}" if error.doc.strip() else "and it is empty"
        )
        raise InputError(f"{name}:{error.lineno}: not valid JSON: {error.msg}, {near}") from None
    except UnicodeDecodeError:
        raise InputError(f"{name}: not valid JSON: the text is not Unicode. Save it as UTF-8") from None
    except RecursionError:
        raise InputError(f"{name}: {_TOO_DEEP}") from None
    except ValueError as error:
        raise InputError(f"{name}: {error}") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise ValueError(f'the key "{key}" is repeated')
        found[key] = value
    return found


def _storable(value: Any, depth: int) -> Any:
    """Python's parser lets through what nothing else can hold: NaN, and the half of an emoji that clipping leaves."""
    if depth > MAX_DEPTH:
        raise ValueError(_TOO_DEEP)
    if isinstance(value, str):
        return _SURROGATE.sub("\ufffd", value)
    if isinstance(value, float) and not math.isfinite(value):
        raise ValueError(f"{value} is not a JSON number")
    if isinstance(value, dict):
        return {_storable(key, depth): _storable(item, depth + 1) for key, item in value.items()}
    return [_storable(item, depth + 1) for item in value] if isinstance(value, list) else value


def parse_yaml(data: bytes | str, name: str) -> Document:
    events = yaml.parse(data, Loader=getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    try:
        return _Builder(events, name).document()
    except yaml.MarkedYAMLError as error:
        problem = " ".join(filter(None, [error.problem, error.context]))
        line = error.problem_mark.line if error.problem_mark else 0
        # Shown with escapes, as the cause is often invisible: a tab, or a no-break space on the line before.
        text = data.decode(errors="replace") if isinstance(data, bytes) else data
        near = "\n".join(each[:60] for each in text.splitlines()[max(0, line - 1) : line + 1])
        raise InputError(f"{name}:{line + 1}: not valid YAML: {problem}, near {near!r}") from None
    except yaml.reader.ReaderError as error:
        raise InputError(f"{name}: not UTF-8 text at byte {error.position}: {error.reason}") from None


class _Builder:
    """Builds values from the parser's events, so that an alias bomb or deep nesting is refused before it costs much."""

    def __init__(self, events: Iterator[Any], name: str) -> None:
        self.events = events
        self.source = Document(name, None)
        self.anchors: dict[str, tuple[Any, int, int]] = {}  # each with its expanded size and its height
        self.size = 0
        self.deepest = 0

    def document(self) -> Document:
        starts = (event for event in self.events if isinstance(event, yaml.NodeEvent))
        contents = [content for event in starts if (content := self.node(event, ())) != ""]
        if len(contents) != 1:
            raise self.source.error((), "the file holds several YAML documents" if contents else "the file is empty")
        return Document(self.source.name, contents[0], self.source.lines)

    def refuse(self, event: Any, place: Place, problem: str) -> NoReturn:
        self.source.lines[place] = event.start_mark.line + 1
        raise self.source.error(place, problem)

    def grow(self, event: Any, place: Place, size: int, height: int = 0) -> None:
        self.size += size
        self.deepest = max(self.deepest, len(place) + height)
        if self.deepest > MAX_DEPTH:
            self.refuse(event, place[:3], _TOO_DEEP)
        if self.size > 2 * MAX_YAML_BYTES:
            self.refuse(event, place, f"its aliases expand past the limit of {2 * MAX_YAML_BYTES // MIB} MiB")

    def node(self, event: Any, place: Place) -> Any:
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                self.refuse(event, place, f"the alias *{event.anchor} names nothing before it. Quote it if it is text")
            value, size, height = self.anchors[event.anchor]
            self.grow(event, place, size, height)
            return value
        if event.tag and not re.fullmatch(r"tag:yaml.org,2002:(str|int|float|bool|null|seq|map)", event.tag):
            self.refuse(event, place, f"the tag {event.tag} is not supported. Quote it if it is text")
        size_before, deepest_before, self.deepest = self.size, self.deepest, 0
        self.grow(event, place, 1 + len(getattr(event, "value", "")))
        if isinstance(event, yaml.ScalarEvent):
            is_text = event.tag.endswith(":str") if event.tag else event.style
            value = event.value if is_text else Plain(event.value)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self.field(item, item, (*place, index)) for index, item in enumerate(self.children())]
        else:
            value = self.mapping(place)
        if event.anchor:
            self.anchors[event.anchor] = value, self.size - size_before, self.deepest - len(place)
        self.deepest = max(self.deepest, deepest_before)
        return value

    def children(self) -> Iterator[Any]:
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            yield event

    def field(self, start: Any, event: Any, place: Place) -> Any:
        if len(place) <= 8:  # deeper than any field that an error names
            self.source.lines[place] = start.start_mark.line + 1
        return self.node(event, place)

    def mapping(self, place: Place) -> dict[str, Any]:
        found: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        for event in self.children():
            if isinstance(event, yaml.CollectionStartEvent) or not isinstance(key := self.node(event, place), str):
                self.refuse(event, place, "a key must be text")
            if key in found:
                self.refuse(event, (*place, key), "the key is repeated")
            value = self.field(event, next(self.events), (*place, key))
            if isinstance(key, Plain) and key == "<<":
                for base in value if isinstance(value, list) else [value]:
                    if not isinstance(base, dict):
                        self.refuse(event, place, "<< merges mappings only")
                    merged = base | merged
            else:
                found[str(key)] = value
        return merged | found
