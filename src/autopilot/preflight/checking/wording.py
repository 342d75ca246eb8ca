"""The phrases that reasons share."""

from collections.abc import Iterable

from autopilot.preflight.runs.record import Run, Sighting
from autopilot.text import one_line


def not_complete(number: int, run: Run) -> str:
    remedy = f". {run.remedy}" if run.remedy else ""
    return f"run {number} is not complete ({run.hidden}), and the case does not set allowIncomplete{remedy}"


def without_secrets(text: str) -> str:
    """A verdict ends up in CI logs, so it shows no credential, whether from a bundle or from the case."""
    from autopilot.ingest.sealing.mask import mask

    return mask(text)


def shown(text: str, width: int) -> str:
    """One line. It is masked before it is cut, as half a credential is no longer recognised."""
    return one_line(without_secrets(text[: 100 * width]), width)


def quoted(text: str) -> str:
    return f'"{shown(text, 120)}"'


def some(items: Iterable[str], most: int = 3) -> str:
    """The first few of a list, and how many more there are."""
    listed = list(items)
    return ", ".join(listed[:most]) + (f" and {len(listed) - most:,} more" if len(listed) > most else "")


def placed(sightings: Iterable[Sighting]) -> str:
    return some(f"{shown(seen.what, 100) or 'an unnamed tool'} ({seen.place})" for seen in sightings)
