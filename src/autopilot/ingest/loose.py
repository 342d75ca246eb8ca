"""Reads logs into runs and rows that stay in memory, as an ingest would into an empty plane."""

from itertools import chain
from pathlib import Path
from typing import NamedTuple

from autopilot.errors import InputError
from autopilot.ingest.merging.merge import merge
from autopilot.ingest.merging.rows import Row, rows, run_row
from autopilot.ingest.model import Run
from autopilot.ingest.reading.read import Reading, read_file
from autopilot.ingest.reading.stamps import matches, roots, walk
from autopilot.ingest.storing.parts import Packed, unpack
from autopilot.ingest.summary import FileNote
from autopilot.ingest.values import loads


class Loose(NamedTuple):
    runs: list[Run]
    notes: list[FileNote]


def read_path(path: Path) -> Loose:
    """The runs in a file, or under a folder. A file that may be a trace and cannot be read is refused."""
    matches.cache_clear()
    # Claude Code keeps the logs of a session's subagents in a folder of the session's name.
    beside = path.expanduser().with_suffix("") / "subagents" if path.suffix == ".jsonl" else None
    readings = {}
    for file, found in walk(roots([path, *([beside] if beside and beside.is_dir() else [])]), Path("/dev/null")):
        if isinstance(found, OSError):
            raise InputError(f"{file}: {found.strerror or found}")
        readings[file] = read_file(Path(file))
    return _merged(readings)


def read_json(name: str, text: bytes) -> Loose:
    """The runs in what a log would hold. No file lies beside it."""
    return _merged({name: read_file(Path("/dev/null") / name, content=text)})


def rows_of(run: Run, prefix: str) -> dict[str, list[Row]]:
    """Its rows in each of the plane's tables, with a prefix on its id that keeps it apart from any copy."""
    tables = rows(run, run_row(run, {})).tables
    for row in chain.from_iterable(tables.values()):
        row["run_id"] = prefix + run.run_id
    return tables


def _merged(readings: dict[str, Reading]) -> Loose:
    notes = [FileNote(path, each.status, each.note) for path, each in readings.items() if each.note]
    if unread := next((note for note in notes if note.status == "failed"), None):
        raise InputError(f"{unread.path}: {unread.reason}")
    # Of a file's parts for one slot, the last stands.
    parts = {(path, part.slot): part for path, each in readings.items() for part in each.parts}
    families = _families(list(parts.values()))
    return Loose([run for family in families for run in merge([unpack(part.body) for part in family])[0]], notes)


def _families(parts: list[Packed]) -> list[list[Packed]]:
    """Parts with a link in common are merged together, and with no others."""
    leader = list(range(len(parts)))

    def head(at: int) -> int:
        while leader[at] != at:
            leader[at] = leader[leader[at]]
            at = leader[at]
        return at

    first: dict[int, int] = {}
    for at, part in enumerate(parts):
        for link in loads(part.links):
            leader[head(at)] = head(first.setdefault(link, at))
    families: dict[int, list[Packed]] = {}
    for at, part in enumerate(parts):
        families.setdefault(head(at), []).append(part)
    return list(families.values())
