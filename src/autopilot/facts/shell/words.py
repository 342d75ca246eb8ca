"""Expands words as the shell does: braces, then variables and substitutions, then splitting. Globs stay as typed."""

import re
from collections.abc import Callable
from typing import Protocol

from autopilot.facts.shell.tree import Computed, Literal, Part, Substitution, Variable, Word
from autopilot.facts.texts import UNTOLD
from autopilot.text import without_braces

MAX_SPELLINGS = 1_000
MAX_VALUE = 1 << 20
_CUT = re.compile(r"\$\{(\w+)([%#])\2?([\w./-]+)\}")
_STAND_IN = re.compile("\x02(\\d+)\x02")


class Scope(Protocol):
    variables: dict[str, list[str]]
    nested: list[str]

    def substituted(self, part: Substitution) -> str: ...
    def computed(self, part: Computed) -> None: ...


def one_word(word: Word, scope: Scope) -> str:
    """As in an assignment or a heredoc, where nothing is split."""
    if isinstance(word, str):
        return word
    text = "".join([part.text if isinstance(part, Literal) else " ".join(_values(part, scope)) for part in word])
    return text if len(text) <= MAX_VALUE else f"{UNTOLD}$"


def expanded(words: list[Word], scope: Scope) -> list[str]:
    fields: list[str] = []
    for word in words:
        if isinstance(word, str):
            fields.append(word)
        else:
            for parts in _spellings(word):
                _add_fields(parts, scope, fields.append)
    return fields


def _spellings(parts: list[Part]) -> list[list[Part]]:
    bare = [part.text for part in parts if isinstance(part, Literal) and not part.is_quoted]
    if "{" not in (joined := "".join(bare)) or not ("," in joined or ".." in joined):
        return [parts]
    pattern = "".join(
        part.text if isinstance(part, Literal) and not part.is_quoted else f"\x02{at}\x02"
        for at, part in enumerate(parts)
    )
    if (spellings := without_braces(pattern, MAX_SPELLINGS)) is None:
        return [[Literal(UNTOLD, True), *parts]]
    return [
        [parts[int(piece)] if at % 2 else Literal(piece, False) for at, piece in enumerate(_STAND_IN.split(spelling))]
        for spelling in spellings
    ]


def _add_fields(parts: list[Part], scope: Scope, add: Callable[[str], None]) -> None:
    field: str | None = None
    for part in parts:
        if isinstance(part, Literal):
            if part.text or part.is_quoted:
                field = (field or "") + part.text
            continue
        values = _values(part, scope)
        if isinstance(part, Computed) or part.is_quoted or any(UNTOLD in value for value in values):
            pieces: list[str | None] = [*values]
        elif "IFS" in scope.variables:
            pieces = [UNTOLD + part.typed]
        else:
            pieces = [piece or None for piece in re.split(r"[ \t\n]+", " ".join(values))]
        for at, piece in enumerate(pieces):
            if at and field is not None:
                add(field)
                field = None
            if piece is not None:
                field = (field or "") + piece
    if field is not None:
        add(field)


def _values(part: Variable | Substitution | Computed, scope: Scope) -> list[str]:
    if "$(" in part.typed[1:] or "`" in part.typed[1:-1]:
        scope.nested.append(UNTOLD + part.typed)
    if isinstance(part, Substitution):
        return [scope.substituted(part)]
    if isinstance(part, Computed):
        scope.computed(part)
        cut = _CUT.fullmatch(part.typed)
        if cut and len(known := scope.variables.get(cut[1], [])) == 1 and re.fullmatch(r"[\w./*-]+", known[0]):
            return [known[0].removesuffix(cut[3]) if cut[2] == "%" else known[0].removeprefix(cut[3])]
        return [UNTOLD + part.typed] if part.typed else [""]
    values = scope.variables.get("@" if part.name == "*" else part.name)
    if part.default is not None and not (values and values[0] and UNTOLD not in values[0]):
        default = one_word(part.default, scope)
        return [default] if values in ([], [""]) else [UNTOLD + part.typed]
    if values is None:
        return [UNTOLD + part.typed]
    if not part.is_list:
        return values[:1] or [""]
    return [" ".join(values)] if "*" in part.typed else values


def is_argument(name: str) -> bool:
    return name == "@" or (name.isdecimal() and name != "0")


def with_arguments(variables: dict[str, list[str]], arguments: list[str] | None) -> dict[str, list[str]]:
    others = {name: value for name, value in variables.items() if not is_argument(name)}
    if arguments is None:
        return others
    told = next((at + 1 for at, word in enumerate(arguments[:9]) if UNTOLD in word), 9)  # that may be several words
    return others | {str(at): arguments[at - 1 : at] for at in range(1, told + 1)} | {"@": arguments}
