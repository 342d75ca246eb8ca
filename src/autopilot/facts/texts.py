"""Text of which the trace shows only a part."""

import re
from typing import NamedTuple

# Stands before the part of a text that cannot be told, such as `$VAR`. As a character it survives joining and slicing.
UNTOLD = "\x01"
HOLE = f"{UNTOLD}$value"  # such a part, where it has no name
ANY_FILE = f"{UNTOLD}$"
_CONTROL = re.compile("[\x00-\x02\r]")
_ESCAPE = re.compile(r"\\(x[0-9a-fA-F]{1,2}|u[0-9a-fA-F]{4}|0?[0-7]{1,3}|.)", re.DOTALL)
_ESCAPED = dict(zip("abefnrtv\\'\"`", "\a\b\x1b\f\n\r\t\v\\'\"`", strict=True))


class Replacement(NamedTuple):
    old: str
    new: str
    is_everywhere: bool = False


class Contents(NamedTuple):
    """Whatever a file holds, after some replacements."""

    path: str
    replacements: tuple[Replacement, ...] = ()


Text = str | Contents | None  # None where nothing of it can be told


def cleaned(text: str) -> str:
    """Text as it enters: without carriage returns, and without the characters that serve as marks here."""
    if "\r" in text or "\x00" in text or UNTOLD in text or "\x02" in text:
        return _CONTROL.sub("", text)
    return text


def shown(text: str) -> str:
    return text.replace(UNTOLD, "")


def unescaped(text: str) -> str:
    """With C's escapes, which `printf`, `$'…'` and most languages share."""
    if "\\" not in text:
        return text
    plain = _ESCAPE.sub(_character, text)
    return plain.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _character(escape: re.Match[str]) -> str:
    code = escape[1]
    if code[0] in "xu" and len(code) > 1:
        return cleaned(chr(int(code[1:], 16)))
    if code[0] in "01234567":
        return cleaned(chr(int(code, 8)))
    return "" if code in "\nr" else _ESCAPED.get(code, escape[0])
