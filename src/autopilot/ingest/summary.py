"""What an ingest did."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

# `cut`: read but for an incomplete last line. `damaged`: partly read. `failed`: may be a trace, and was not read.
# `companion`: belongs to a trace in another file. `skipped`: no trace.
Status = Literal["read", "cut", "damaged", "failed", "companion", "skipped"]
UNREAD = "unread"  # the `log_format` of a run whose trace could not be read
# Whether a row of `run_details` is such a run of the experiment $1: by its label, or as it lies among that one's logs.
UNREAD_IN_EXPERIMENT = f"""(log_format = '{UNREAD}' and coalesce(experiment_id = $1, parse_dirpath(origin) in (
    select parse_dirpath(origin) from run_details where experiment_id = $1
)))"""


class StoredRun(NamedTuple):
    run_id: str
    source: str
    log_format: str
    calls: int  # subagent starts included


class FileNote(NamedTuple):
    path: str
    status: Status
    reason: str


@dataclass
class Summary:
    runs: list[StoredRun] = field(default_factory=list)  # every run that the files are part of, changed or not
    written: int = 0  # runs that are new or different
    files: Counter[Status] = field(default_factory=Counter)
    unchanged: int = 0  # traces that were not read again
    notes: list[FileNote] = field(default_factory=list)  # each file that was skipped or partly read
    unread: Counter[str] = field(default_factory=Counter)  # records and blocks of each kind that no reader knows
    unread_runs: list[str] = field(default_factory=list)  # the incomplete runs that stand for unreadable traces
    alike: list[list[str]] = field(default_factory=list)  # files whose lists of messages are taken for one run
    not_cleared: list[str] = field(default_factory=list)  # facts to clear that had not been stated
    keeps_messages: bool = True
    with_messages: int = 0  # other runs of the plane that still have messages, after an ingest without them

    @property
    def run_ids(self) -> list[str]:
        return [run.run_id for run in self.runs]

    @property
    def damaged(self) -> list[FileNote]:
        """The traces that were not read, or not whole."""
        return [note for note in self.notes if note.status in ("damaged", "failed")]
