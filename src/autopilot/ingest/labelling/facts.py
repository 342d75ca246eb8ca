"""What a team says of a run, as it is typed and as it is stored."""

import re
import unicodedata
from collections.abc import Mapping

from autopilot.ingest.sealing.mask import mask_argument
from autopilot.ingest.values import number

# By the name that a user writes: `experiment`, `variant`, `task`, `trial`, `reward`, or else a tag's key after `TAG`.
Facts = dict[str, str | int | float]

TAG = "tag:"
COLUMNS = {"experiment": "experiment_id", "variant": "variant", "task": "task_id", "trial": "trial", "reward": "reward"}
MAX_VALUE = 4_000

_NAMES = {column: name for name, column in COLUMNS.items()}
_UNKNOWN = {"na", "n/a", "#n/a", "nan", "null", "none", "-"}
_VERDICTS = {
    **dict.fromkeys(("true", "yes", "pass", "passed"), 1.0),
    **dict.fromkeys(("false", "no", "fail", "failed"), 0.0),
}


def name_of(heading: str) -> str:
    name = re.sub(r"[\s-]+", "_", heading.strip().lower())
    return _NAMES.get(name, name)


def key_of(name: str) -> str:
    return name if name in COLUMNS else TAG + mask_argument("", name.encode(errors="replace").decode())


def facts_of(cells: Mapping[str, str]) -> Facts:
    """A blank says nothing. Raises ValueError, with the cause, for a value that cannot be stored."""
    facts: Facts = {}
    for name, cell in cells.items():
        # Names that look alike must pair, though macOS decomposes accents and spreadsheets paste no-break spaces.
        value = unicodedata.normalize("NFC", cell.strip().replace("\xa0", " ").encode(errors="replace").decode())
        if max(len(name), len(value)) > MAX_VALUE:
            raise ValueError(f"{name[:40]} is over the limit of {MAX_VALUE:,} characters")
        if not value or (name in ("trial", "reward") and value.lower() in _UNKNOWN):
            continue
        if name == "trial":
            facts[name] = _trial(value)
        elif name == "reward":
            facts[name] = _reward(value)
        else:
            facts[key_of(name)] = mask_argument(name, value)
    return facts


def _trial(value: str) -> int:
    if not (found := re.fullmatch(r"(?:[A-Za-z]+[-_ ]?)?(\d{1,15})(?:[.,]00?)?", value)):
        raise ValueError(f"trial is {value[:60]!r}, and must be a whole number such as 2 or trial-2")
    return int(found[1])


def _reward(value: str) -> float:
    if value.lower() in _VERDICTS:
        return _VERDICTS[value.lower()]
    if re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", value):
        raise ValueError(f"reward is {value!r}, where the comma may mark decimals or thousands: write it without one")
    found = number(value.removesuffix("%").replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    if found is None:
        raise ValueError(f"reward is {value[:60]!r}, and must be a number, TRUE or FALSE")
    return found / 100 if value.endswith("%") else found
