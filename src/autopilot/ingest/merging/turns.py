"""Orders the streams of a session that was resumed, where each process printed to a file of its own."""

import re
from itertools import pairwise

from msgspec.structs import replace

from autopilot.ingest.merging.totals import carries
from autopilot.ingest.model import Run


def turns(parts: list[Run]) -> list[Run]:
    """The streams among parts that come fullest first, without their copies, in the order in which they ran."""
    found: list[Run] = []
    for part in parts:
        is_stream = part.log_format == "codex-exec" or part.log_format.endswith("-stream")
        if is_stream and not part.piece and not any(_repeats(part, other) for other in found):
            found.append(part)
    if len(found) < 2:
        return []
    found.sort(key=_name)
    by_total = sorted(found, key=lambda part: max((item.input for item in part.usage if item.is_total), default=0))
    if all(part.start_ns for part in found):
        found.sort(key=lambda part: part.start_ns or 0)
    elif all(_carries_on(later, earlier) for earlier, later in pairwise(by_total)):
        found = by_total
    return _joined(found)


def _repeats(part: Run, fuller: Run) -> bool:
    """Whether a stream is a copy of another, whole or cut short. The last message of a cut one may be unfinished."""
    held = {each.id for group in (fuller.calls, fuller.messages, fuller.usage) for each in group}
    ids = [call.id for call in part.calls] + [item.id for item in part.usage if item.is_total]
    ids += [said.id for said in part.messages[:-1]]
    return held.issuperset(ids or [said.id for said in part.messages])


def _name(part: Run) -> list[str]:
    """`turn-9` comes before `turn-10`."""
    return [word.zfill(20) if word.isdigit() else word for word in re.split(r"(\d+)", part.origin or "")]


def _carries_on(later: Run, earlier: Run) -> bool:
    return any(carries(total, item) for total in later.usage for item in earlier.usage if item.is_total)


def _joined(ordered: list[Run]) -> list[Run]:
    """The same streams, each with its closing words before the first new call of those that follow."""
    seen: set[str] = set()
    firsts = []
    for part in ordered:
        firsts.append(next((call.id for call in part.calls if call.id not in seen), None))
        seen.update(call.id for call in part.calls)
    joined, following = [], None
    for part, first in zip(ordered[::-1], firsts[::-1], strict=True):
        messages = [
            said if said.next_call or said.subagent_id else replace(said, next_call=following) for said in part.messages
        ]
        joined.append(replace(part, messages=messages))
        following = first or following
    return joined[::-1]
