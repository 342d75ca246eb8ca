"""The table of programs, and how a command's words are held against it."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path

import msgspec
import yaml

from autopilot.facts.texts import UNTOLD

# A word with one of these roles is the last that the program reads itself.
_LAST_ROLES = {"command", "line", "words", "file", "module"}
_NO_SUBCOMMAND = re.compile(r"[/.:=\d$']")


class Row(msgspec.Struct, forbid_unknown_fields=True, dict=True):
    name: str
    when: str = ""
    unless: str = ""
    values: str = ""
    operands: str = ""
    options: dict[str, str] = {}
    bare: str = ""
    changes: str = ""
    runs: str = ""
    obeys: str = ""
    long: bool = False
    filter: bool = False
    language: str = ""
    prints: str = ""
    reader: str = ""

    def __post_init__(self) -> None:
        self.subcommand = [word.split("|") for word in self.name.split()[1:]]
        self.valued = dict.fromkeys(self.values.split(), "value")
        self.valued |= {option: role for role, options in self.options.items() for option in options.split()}
        self.roles = self.operands.split()
        self.named = {*self.valued, *self.when.split(), *self.unless.split()}
        self.says_something = bool(self.operands or self.changes or self.runs or self.prints or self.options)


class Reading(msgspec.Struct, gc=False):
    """A command's arguments as one row reads them."""

    row: Row
    flags: set[str]
    roles: list[tuple[str, int, str]]  # each role, with its word and that word's place among the arguments
    rest: int  # the place of the first argument that the program only passes on

    def given(self, *roles: str) -> list[str]:
        return [word for role, _, word in self.roles if role in roles]


@cache
def table() -> dict[str, list[Row]]:
    written = yaml.load(Path(__file__).with_name("programs.yml").read_bytes(), yaml.CSafeLoader)
    rows: dict[str, list[Row]] = {}
    for row in msgspec.convert(written, list[Row]):
        for program in row.name.split()[0].split("|"):
            rows.setdefault(program, []).append(row)
    return rows


@cache
def head_row(program: str) -> Row | None:
    """The row for the options before the subcommand, if the program has subcommands."""
    first = table()[program][0]
    return first if not (first.subcommand or first.operands or first.when or first.unless) and first.values else None


def subcommand_places(head: Row | None, arguments: Sequence[str]) -> list[int]:
    """The places of the first few operands. An unlisted option takes a value if that cannot be a subcommand."""
    places: list[int] = []
    is_value = is_unlisted = False
    for at, word in enumerate(arguments):
        if is_value or (is_unlisted and not places and word[:1] not in ("-", UNTOLD) and _NO_SUBCOMMAND.search(word)):
            is_value = is_unlisted = False
        elif word.startswith(("-", "+")):
            is_value = head is not None and word in head.valued
            is_unlisted = head is not None and not is_value and "=" not in word and not word.startswith("--no-")
        else:
            places.append(at)
            is_unlisted = False
            if len(places) == 3:
                break
    return places


def reading_of(program: str, arguments: Sequence[str]) -> Reading:
    rows = table().get(program, [])
    head = head_row(program) if rows else None
    places = subcommand_places(head, arguments) if any(row.subcommand for row in rows) else []
    for row in (*rows, *table()["*"]):
        if row is head or row.obeys or len(row.subcommand) > len(places):
            continue
        for names, at in zip(row.subcommand, places, strict=False):
            word = arguments[at]
            if word not in names and not any("*" in name and fnmatchcase(word, name) for name in names):
                break
        else:
            named = [at for at, names in zip(places, row.subcommand, strict=False) if names != ["*"]]
            reading = read(row, arguments, named[-1] + 1 if named else 0)
            if (not row.when or reading.flags & {*row.when.split()}) and not reading.flags & {*row.unless.split()}:
                return reading
    raise AssertionError("the last row of programs.yml must fit any command")


def obeyed_by(program: str, operands: Sequence[str]) -> list[str]:
    rows = [
        row for row in table().get(program, ()) if row.obeys and all({*each} & {*operands} for each in row.subcommand)
    ]
    return [pattern for row in rows for pattern in row.obeys.split()]


def read(row: Row, arguments: Sequence[str], start: int = 0) -> Reading:
    reading = Reading(row, set(), [], len(arguments))
    operands: list[int] = []
    dashes: int | None = None
    last = next((at for at, role in enumerate(row.roles) if role in _LAST_ROLES and "--" not in row.roles), None)
    at = start
    while at < len(arguments):
        word = arguments[at]
        if word == "--" and dashes is None:
            dashes = len(operands)
            reading.flags.add(word)
        elif dashes is None and word.startswith("-") and len(word) > 1:
            at = _option(reading, arguments, at)
            if reading.roles and reading.roles[-1][0] in ("module", "line", "words", "code") and last is not None:
                reading.rest = at + 1
                reading.roles += [("use", place, arguments[place]) for place in range(at + 1, len(arguments))]
                return reading
        elif len(operands) == last:
            reading.rest = at + 1
            operands += range(at, len(arguments))
            break
        else:
            operands.append(at)
            if word.startswith("--"):  # meant for a program that this one starts
                reading.flags.add(word)
        at += 1

    roles = row.roles
    if "--" in roles:
        cut, dashes = roles.index("--"), len(operands) if dashes is None else dashes
        _assign(reading, roles[:cut], operands[:dashes], arguments)
        roles, operands = roles[cut + 1 :], operands[dashes:]
    # An option stands in for the operand of its role, as `grep -e` does for the pattern.
    taken = {"code" if role == "file" else role for role, _, _ in reading.roles} - {"text", "use", "read"}
    _assign(reading, [role for role in roles if role not in taken], operands, arguments)
    return reading


def _option(reading: Reading, arguments: Sequence[str], at: int) -> int:
    """Reads one option, or a cluster of letters. Returns the place of the last word that it took."""
    row, word = reading.row, arguments[at]
    name, equals, attached = word.partition("=")
    if not (word.startswith("--") or name in row.named or row.long or row.name == "*"):
        for end, letter in enumerate(word[1:], 2):
            name, attached = f"-{letter}", word[end:]
            reading.flags.add(name)
            if name in row.valued or (name == "-i" and row.reader == "sed"):  # what follows that is a suffix
                break
        equals = attached
    reading.flags.add(name)
    if name not in row.valued:
        if row.name == "*" and (equals or "/" in word):
            reading.roles.append(("use", at, attached if equals else word[2:]))
    elif equals:
        reading.roles.append((row.valued[name], at, attached))
    elif at + 1 < len(arguments):
        reading.roles.append((row.valued[name], at + 1, arguments[at + 1]))
        return at + 1
    return at


def _assign(reading: Reading, roles: list[str], operands: list[int], arguments: Sequence[str]) -> None:
    star = next((at for at, role in enumerate(roles) if role.endswith("*")), None)
    if star is not None:
        roles = [*roles[:star], *[roles[star][:-1]] * (len(operands) - len(roles) + 1), *roles[star + 1 :]]
    reading.roles += [(role, at, arguments[at]) for role, at in zip(roles, operands, strict=False)]
