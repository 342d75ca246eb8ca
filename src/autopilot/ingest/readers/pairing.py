"""Pairs calls with the results that come later in a log, for every reader."""

from collections import deque
from typing import Any

from autopilot.ingest.model import Call, Run
from autopilot.ingest.readers.results import read_ending
from autopilot.ingest.sealing.tools import KINDS
from autopilot.ingest.values import word


class Pairing:
    def __init__(self, run: Run) -> None:
        self.run = run
        self._waiting: dict[str | None, deque[Call]] = {}

    def ask(self, name: Any, args: Any, call_id: Any, time_ns: int | None = None, *, id: str = "") -> Call:
        """Add a call to the run. Give `id` too where the log's `call_id` is not unique among a session's forks."""
        key = word(call_id)
        call = Call(word(name) or "unknown", args, id or str(key), start_ns=time_ns, cwd=self.run.cwd)
        self.run.calls.append(call)
        # Calls with no id are answered in turn. An id that is used again is the newer call's.
        if key is None:
            self._waiting.setdefault(None, deque()).append(call)
        else:
            self._waiting[key] = deque([call])
        return call

    def answer(
        self, call_id: Any, output: str | None, ok: bool | None = None, time_ns: int | None = None
    ) -> Call | None:
        """A shell's stated exit code outweighs `ok`. A result of no known call is a gap; a repeated one is dropped."""
        waiting = self._waiting.get(key := word(call_id))
        if not waiting:
            if waiting is None or key is None:
                self.run.lacks("unrecorded_calls", f"a result of the call {key or 'with no id'}")
            return None
        call = waiting.popleft()
        call.output, call.ok, call.end_ns = output, ok, time_ns
        if KINDS.get(call.name.lower()) == "shell":
            read_ending(call)
        return call
