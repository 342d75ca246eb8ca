"""The run that a check reads, and the words in which a failure describes it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from autopilot.preflight.case import Case
from autopilot.preflight.matching import same_tool
from autopilot.preflight.record import Call, Process, Run, RunRecord, Sighting
from autopilot.text import one_line


class Unknown(Exception):
    """The run lacks what the check reads. Unknown never passes."""


@dataclass(frozen=True)
class Subject:
    """The run that a check reads."""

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
