"""The run that a check reads."""

from collections.abc import Sequence
from dataclasses import dataclass

from autopilot.preflight.case import Case
from autopilot.preflight.matching import same_tool
from autopilot.preflight.record import Call, Process, Run, RunRecord
from autopilot.preflight.wording import counted, not_complete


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

    def calls(self, tool: str | None = None) -> Sequence[Call]:
        if self.run.calls is None:
            raise Unknown(f"{self} has no tool_calls")
        return [call for call in self.run.calls if tool is None or is_call_of(tool, call)]

    def require_complete(self) -> None:
        if self.run.hidden and not self.case.allow_incomplete:
            raise Unknown(not_complete(self.number or 1, self.run))


def is_call_of(tool: str, call: Call) -> bool:
    return any(same_tool(tool, name) for name in call.names)
