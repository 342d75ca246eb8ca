"""Keeps text from a trace as text wherever it is shown."""

import re
import textwrap

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_MARKDOWN = re.compile(r"[\\`*_\[\]<>|~&#@$!]")
_CELL_WIDTH = 300
_LINE_WIDTH = 110

Table = list[list[str]]  # the header comes first


def printable(text: str) -> str:
    """Spell out the characters that would drive a terminal or break an XML file. Tabs and newlines stay."""
    return _CONTROL.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def one_line(text: str, width: int | None = None) -> str:
    """Printable text with its white space folded, cut to `width` characters."""
    line = printable(" ".join(text.split()))
    return line if width is None or len(line) <= width else line[: width - 1] + "…"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def duration(seconds: float) -> str:
    """In its two largest units, as in "4 h 56 min"."""
    whole = int(seconds + 0.5)
    if whole < 3600:
        parts = ((whole // 60, "min"), (whole % 60, "s"))
    else:
        minutes = (whole + 30) // 60
        parts = ((minutes // 60, "h"), (minutes % 60, "min"))
    return " ".join(f"{count:,} {unit}" for count, unit in parts if count) or "0 s"


def markdown(text: str) -> str:
    """One line that Markdown shows as it is, also in a table cell."""
    return _MARKDOWN.sub(r"\\\g<0>", one_line(text))


def text_table(table: Table) -> str:
    rows = [[one_line(cell, _CELL_WIDTH) for cell in row] for row in table]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    widths[-1] = len(rows[0][-1])
    rows.insert(1, ["-" * width for width in widths])
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def markdown_table(table: Table) -> str:
    rows = [[markdown(one_line(cell, _CELL_WIDTH)) for cell in row] for row in table]
    rows.insert(1, [":--"] * len(table[0]))
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def wrapped(text: str, first: str = "") -> str:
    """Lines for a terminal. `first` opens the first, and the others are indented as far."""
    lines = textwrap.wrap(text, max(_LINE_WIDTH - len(first), 50), break_long_words=False, break_on_hyphens=False)
    return first + ("\n" + " " * len(first)).join(lines)


def without_braces(text: str, limit: int) -> list[str] | None:
    """As the shell expands them, `a{b,c}` is `ab` and `ac`. None if there are more spellings than the limit."""
    import bracex

    if "{" not in text:
        return [text]
    try:
        return (
            bracex.expand(text, keep_escapes=True, limit=limit)
            if text.count("{") <= 30 and len(text) <= 4_000
            else None
        )
    except (bracex.ExpansionLimitException, ValueError, OverflowError):
        return None
