"""Finds the calls of a trace that has no tool steps, in the messages that each request to a model repeats."""

from collections import Counter, defaultdict

from autopilot.ingest.model import Call, Gap, Run
from autopilot.ingest.readers.message_list import MESSAGE, converse, say_closing
from autopilot.ingest.values import Record, decoded, dumps

UNREAD_CALL = Gap("unrecorded_calls", "a call in a form of message that is not read")


class RepeatedCalls:
    """Adds each call to a run once, however many requests repeat it."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._made: dict[bytes, list[Call]] = defaultdict(list)

    def hear(self, messages: list[Record], when: int | None) -> None:
        """A request holds the results of earlier calls, and may hold calls whose own request was not traced."""
        heard: Counter[bytes] = Counter()
        for call in self._read(messages).calls:
            made = self._made[key := _key(call)]
            heard[key] += 1
            if heard[key] > len(made):
                self._add(call, None)
            elif (known := made[heard[key] - 1]).output is None and call.output is not None:
                known.output, known.ok, known.exit_code = call.output, call.ok, call.exit_code
                known.refused_by, known.end_ns = call.refused_by, when

    def ask(self, replies: list[Record], when: int | None) -> None:
        said = self._read(replies)
        self._run.implies_calls |= said.unrecorded_work
        for call in said.calls:
            self._add(call, when)

    def close(self) -> None:
        """A call with no result may have run after the last request, and so may others."""
        if waiting := sum(call.output is None for call in self._run.calls):
            self._run.lacks("unrecorded_calls", f"the trace has no result of {waiting} of the calls in its messages")

    def _add(self, call: Call, when: int | None) -> None:
        say_closing(self._run, call.name, call.args, when)
        call.start_ns = when
        self._made[_key(call)].append(call)
        self._run.calls.append(call)

    def _read(self, messages: list[Record]) -> Run:
        converse(alone := Run(""), messages)
        for gap in alone.gaps:
            self._run.lacks(*gap)
        if any(found.is_work for message in messages for found in MESSAGE.unread(message, [])):
            self._run.lacks(*UNREAD_CALL)
        return alone


def _key(call: Call) -> bytes:
    """Some providers give no ids, and some give the same one in every reply."""
    return dumps([call.id, call.name, decoded(call.args)])
