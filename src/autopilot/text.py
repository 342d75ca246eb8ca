"""Keeps text from a trace as text wherever it is shown."""

import re

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_MARKDOWN = re.compile(r"[\\`*_\[\]<>|~&#@$!]")


def printable(text: str) -> str:
    """Spell out the characters that would drive a terminal or break an XML file. Tabs and newlines stay."""
    return _CONTROL.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def one_line(text: str, width: int | None = None) -> str:
    """Printable text with its white space folded, cut to `width` characters."""
    line = printable(" ".join(text.split()))
    return line if width is None or len(line) <= width else line[: width - 1] + "…"


def markdown(text: str) -> str:
    """One line that Markdown shows as it is, also in a table cell."""
    return _MARKDOWN.sub(r"\\\g<0>", one_line(text))
