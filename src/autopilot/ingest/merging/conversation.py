"""Keeps each message in its place among the calls, while merging moves them."""

from bisect import bisect_left
from itertools import accumulate
from operator import itemgetter

from msgspec.structs import replace

from autopilot.ingest.model import Message, Run


def placed(run: Run) -> list[Message]:
    """The messages of one session in order, each with `calls_before` counted in the calls that the session has now."""
    if run.span_parents and all(message.time_ns for message in run.messages):
        return _by_time(run)
    numbers = {call.id: number for number, call in enumerate(run.calls)}
    starts = {call.spawned: number for number, call in enumerate(run.calls) if call.spawned}

    def place(message: Message) -> tuple[int, bool]:
        """A subagent's last words come before what its parent says next."""
        if message.next_call:
            return numbers.get(message.next_call, 0), True
        if not message.subagent_id:
            return len(run.calls), True
        last = numbers.get(message.previous_call or "", starts.get(message.subagent_id, len(run.calls) - 1))
        return last + 1, False

    ordered = sorted(zip(map(place, run.messages), run.messages, strict=True), key=itemgetter(0))
    return [said if said.calls_before == at else replace(said, calls_before=at) for (at, _), said in ordered]


def _by_time(run: Run) -> list[Message]:
    """Spans come in any number of traces and files, so only their times relate them."""
    starts = list(accumulate((call.start_ns or 0 for call in run.calls), max))
    ordered = sorted(run.messages, key=lambda message: message.time_ns or 0)
    return [replace(message, calls_before=bisect_left(starts, message.time_ns or 0)) for message in ordered]


def in_sequence(runs: list[Run]) -> list[Message]:
    """The messages of sessions that followed each other."""
    messages, calls = [], 0
    for run in runs:
        messages += [replace(message, calls_before=calls + message.calls_before) for message in run.messages]
        calls += len(run.calls)
    return messages


def fullest(views: list[Run]) -> list[Message]:
    """The messages of the first of several records of the same work. A stream lacks the prompt, and borrows it."""
    own = views[0].messages
    for other in views[1:]:
        if not own:
            own = [replace(said, calls_before=min(said.calls_before, len(views[0].calls))) for said in other.messages]
        elif not any(said.role == "user" and not said.subagent_id for said in own):
            own = [said for said in other.messages if said.role == "user" and not said.calls_before] + own
    return own
