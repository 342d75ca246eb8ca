"""The run that a check reads."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from autopilot.preflight.checking.wording import not_complete
from autopilot.preflight.loading.case import Case
from autopilot.preflight.runs.record import Call, Process, Run, RunRecord
from autopilot.text import counted

# What `ingest` puts in place of the middle of a long text. In older planes it is the only sign of that.
CLIPPED = re.compile(r"\[… \d+ characters left out(?:, with [^…]+)? …\]")
# An older plane's note does not say whether anything in the middle was masked.
CLIPPED_UNSEEN = re.compile(r"\[… \d+ characters left out …\]")
_GAPS_IN_A_REPLY = {"clipped_reply", "cut_off", "damaged_line"}


class Unknown(Exception):
    """The run lacks what the check reads. Unknown never passes."""


@dataclass(frozen=True)
class Subject:
    case: Case
    record: RunRecord
    number: int | None

    def __str__(self) -> str:
        return f"run {self.number or 1}"

    @property
    def run(self) -> Run:
        made = len(self.record.runs)
        if (self.number or 1) > made:
            raise Unknown(f"{self} was not made (found {counted(made, 'run')})")
        return self.record.runs[(self.number or 1) - 1]

    @property
    def text(self) -> str:
        if self.run.final_text is None:
            raise Unknown(f"{self} has no final_text")
        return self.run.final_text

    @property
    def its_text(self) -> str:
        return f"{self}'s final text" if len(self.record.runs) > 1 else "final text"

    @property
    def process(self) -> Process:
        if self.run.process is None:
            raise Unknown(
                "it needs the data plane, and this run is in none (score a log with --trace, or use --run-id)"
            )
        return self.run.process

    def calls(self, tool: str | None = None, *, ban: bool = False) -> Sequence[Call]:
        if self.run.calls is None:
            raise Unknown(f"{self} has no tool_calls")
        return [call for call in self.run.calls if tool is None or call.is_of(tool, ban=ban)]

    def require_complete(self) -> None:
        if self.run.hidden and not self.case.allow_incomplete:
            raise Unknown(not_complete(self.number or 1, self.run))

    def require(self, lack: str) -> None:
        if not self.case.allow_incomplete:
            raise Unknown(f"{lack}, and the case does not set allowIncomplete")

    def require_words(self, names: Sequence[str]) -> None:
        for name in sorted({*names} & {*self.process.unseen}):
            self.require(f"{name} reads what {self} said, which --no-messages left out")

    def require_whole_text(self) -> None:
        if _GAPS_IN_A_REPLY.intersection(self.run.gaps):
            self.require_complete()
        if CLIPPED.search(self.run.final_text or ""):
            self.require(f"{self.its_text} lacks its middle")


def is_call_of(tool: str, call: Call) -> bool:
    return call.is_of(tool)
