"""What an ingest did."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

# `cut`: read but for an incomplete last line. `damaged`: partly read. `failed`: may be a trace, and was not read.
# `companion`: belongs to a trace in another file. `skipped`: no trace.
Status = Literal["read", "cut", "damaged", "failed", "companion", "skipped"]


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
    cleared: Counter[str] = field(default_factory=Counter)  # files that lost each label, such as `experiment`
    unlabelled: int = 0  # runs that lost a fact which a manifest, a layout or a tag had given them
    alike: list[list[str]] = field(default_factory=list)  # files whose lists of messages are taken for one run
    with_messages: int = 0  # other runs of the plane that still have messages, after an ingest without them

    @property
    def run_ids(self) -> list[str]:
        return [run.run_id for run in self.runs]

    @property
    def damaged(self) -> list[FileNote]:
        """The traces that were not read, or not whole."""
        return [note for note in self.notes if note.status in ("damaged", "failed")]
