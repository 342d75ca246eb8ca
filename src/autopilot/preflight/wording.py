"""The phrases that reasons share."""

from collections.abc import Iterable

from autopilot.preflight.record import Run, Sighting
from autopilot.text import one_line


def not_complete(number: int, run: Run) -> str:
    return f"run {number} is not complete ({run.hidden}), and the case does not set allowIncomplete"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def some(items: Iterable[str], most: int = 3) -> str:
    """The first few of a list, and how many more there are."""
    listed = list(items)
    return ", ".join(listed[:most]) + (f" and {len(listed) - most:,} more" if len(listed) > most else "")


def placed(sightings: Iterable[Sighting]) -> str:
    return some(f"{one_line(seen.what, 100) or 'an unnamed tool'} ({seen.place})" for seen in sightings)
