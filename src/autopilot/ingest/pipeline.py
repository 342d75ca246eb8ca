"""An ingest from start to end: find what changed, read it, merge it, write it."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from autopilot.ingest.index import Index, open_index
from autopilot.ingest.publish import recover
from autopilot.ingest.stamps import matches, roots, stamp, walk
from autopilot.ingest.summary import FileNote, Status, StoredRun, Summary
from autopilot.plane.location import locate

if TYPE_CHECKING:
    from autopilot.ingest.model import Run

# Raise it when a reader changes what it makes of a file, so that files read by an older release are read again.
READERS_VERSION = 1
_COMMIT_BYTES = 256 << 20

# Told what is being done, how much of it is done, and how much there is.
Progress = Callable[[str, int, int], None]
Where = str | os.PathLike[str]


class _Changed(NamedTuple):
    path: str
    size: int
    stamp: str


def ingest(
    paths: Where | Iterable[Where],
    plane: Where | None,
    *,
    experiment: str | None = None,
    variant: str | None = None,
    task: str | None = None,
    progress: Progress | None = None,
) -> Summary:
    """Read the agent logs at or under some paths into a plane. Files that cannot be read are in the summary's notes."""
    tops = roots([paths] if isinstance(paths, str | os.PathLike) else paths)
    given = {"experiment_id": experiment, "variant": variant, "task_id": task}
    labels = {column: value for column, value in given.items() if value}
    summary = Summary()
    with open_index(locate(plane)) as index:
        recover(index)
        index.db.execute("create temporary table named (log text primary key) without rowid")
        changed = _find_changed(index, tops, labels, summary)
        if changed:
            _read(index, changed, labels, summary, progress or _quiet)
        summary.written = _settle(index, progress or _quiet)
        summary.runs = _stored(index, "select run from named cross join parts using (log)")
    summary.notes.sort()
    return summary


def store(runs: Iterable[Run], plane: Where | None) -> Summary:
    """Put ready-made runs in a plane, masked and clipped. A run stored again replaces the one with its id."""
    from copy import deepcopy

    from autopilot.ingest.parts import pack
    from autopilot.ingest.seal import seal

    parts = [pack(seal(deepcopy(run))) for run in runs]
    with open_index(locate(plane)) as index:
        recover(index)
        (newest,) = index.column("select coalesce(max(id), 0) from parts")
        index.add("", parts)
        return Summary(
            written=_settle(index, _quiet), runs=_stored(index, f"select run from parts where id > {newest}")
        )


def _find_changed(index: Index, tops: list[Path], labels: dict[str, str], summary: Summary) -> list[_Changed]:
    settings = _key(json.dumps([READERS_VERSION, labels]))[:8]
    matches.cache_clear()
    changed = []
    for path, found in walk(tops, index.plane):
        if isinstance(found, OSError):
            _note(summary, path, "failed", found.strerror or str(found))
            continue
        log, now = _key(path), f"{stamp(found)}:{settings}"
        index.db.execute("insert or ignore into named values (?)", (log,))
        known = index.db.execute("select sidecars, status, note from logs where log = ? and stamp = ?", (log, now))
        sidecars, status, note = known.fetchone() or (None, None, "")
        if status and (
            not sidecars or all(matches(pattern)[1] == was for pattern, was in json.loads(sidecars).items())
        ):
            _note(summary, path, status, str(note))
            summary.unchanged += status in ("read", "cut", "damaged")
        else:
            changed.append(_Changed(path, found.st_size, now))
    return changed


def _read(index: Index, changed: list[_Changed], labels: dict[str, str], summary: Summary, progress: Progress) -> None:
    from autopilot.ingest.workers import read_all

    total = sum(file.size for file in changed)
    done = committed = 0
    for reading, file in zip(read_all([(file.path, file.size) for file in changed], labels), changed, strict=True):
        log = _key(file.path)
        if reading.status != "failed":  # which may pass, and so is tried again each time
            index.add(log, reading.parts)
            sidecars = json.dumps(reading.sidecars) if reading.sidecars else None
            index.db.execute(
                "replace into logs values (?, ?, ?, ?, ?)", (log, file.stamp, sidecars, reading.status, reading.note)
            )
        _note(summary, file.path, reading.status, reading.note)
        done += file.size
        progress("Reading", done, total)
        if done - committed > _COMMIT_BYTES:
            index.db.commit()
            committed = done
    index.db.commit()


def _settle(index: Index, progress: Progress) -> int:
    (total,) = index.column("select count(*) from parts where is_pending")
    if not total:
        return 0
    from autopilot.ingest.settle import settle

    return settle(index, lambda done: progress("Writing", done, total))


def _stored(index: Index, runs: str) -> list[StoredRun]:
    found = index.db.execute(f"select run, log_format, calls from runs where run in ({runs}) order by run")
    return [StoredRun(run.partition(":")[2], run.partition(":")[0], kind, calls) for run, kind, calls in found]


def _note(summary: Summary, path: str, status: Status, reason: str) -> None:
    summary.files[status] += 1
    if reason:
        summary.notes.append(FileNote(path, status, reason))


def _key(path: str) -> str:
    return hashlib.sha256(os.fsencode(path)).hexdigest()[:24]


def _quiet(_doing: str, _done: int, _total: int) -> None:
    pass
