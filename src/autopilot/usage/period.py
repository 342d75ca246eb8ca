"""Reads `--since` and `--until` as people type them. Days are in UTC, and both ends are included."""

import re
from calendar import monthrange
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta

from autopilot.errors import InputError
from autopilot.text import one_line

_DAYS = ("%Y %m %d", "%d %m %Y", "%m %d %Y", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%Y %b %d", "%Y %B %d")
_MONTHS = ("%Y %m", "%m %Y", "%b %Y", "%B %Y")


@dataclass(frozen=True)
class Period:
    since: date | None = None
    until: date | None = None

    @property
    def is_bounded(self) -> bool:
        return bool(self.since or self.until)

    def __str__(self) -> str:
        return " ".join(f"{word} {day}" for word, day in (("from", self.since), ("up to", self.until)) if day)


def read_period(since: str | None, until: str | None, today: date | None = None) -> Period:
    today = today or datetime.now(UTC).date()
    first = None if since is None else _span("--since", since, today)[0]
    last = None if until is None else _span("--until", until, today)[1]
    if first and last and first > last:
        raise InputError(f"--since {first} is after --until {last}.")
    return Period(first, last)


def _span(option: str, typed: str, today: date) -> tuple[date, date]:
    """The first and last day that the text names."""
    text = typed.strip().lower()
    text = {"today": "0d", "yesterday": "1d"}.get(text, text)
    if ago := re.fullmatch(r"(\d{1,4}) *(d|days?|w|weeks?)(?: +ago)?", text):
        day = today - timedelta(days=int(ago[1]) * (7 if ago[2].startswith("w") else 1))
        return day, day

    text = re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1 \2 \3", text)
    text = re.sub(r"(?<=\d)(?:st|nd|rd|th)\b|\bof\b|(?<=\bsep)t\b", "", text)
    text = " ".join(re.findall(r"[^\s,./-]+", text))
    named = f"{option} '{one_line(typed, 60)}'"
    match _readings(text, _DAYS), _readings(text, _MONTHS):
        case [day], _:
            return day, day
        case [one, other], _:
            raise InputError(f"{named} is ambiguous: write {one} or {other}.")
        case _, [first]:
            return first, first.replace(day=monthrange(first.year, first.month)[1])
    if ":" in text:
        raise InputError(f"{named} has a time of day, but runs are chosen by whole days in UTC. Give the date alone.")
    raise InputError(
        f"{named} is not a date with a four-digit year. Write 2026-01-05, '5 Jan 2026', 2026-01, yesterday or 7d."
    )


def _readings(text: str, spellings: tuple[str, ...]) -> list[date]:
    days = set()
    for spelling in spellings:
        with suppress(ValueError):
            days.add(datetime.strptime(text, spelling).replace(tzinfo=UTC).date())
    return sorted(days)
