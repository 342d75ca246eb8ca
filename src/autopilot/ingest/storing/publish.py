"""Changes the plane's files so that a run is there whole or not at all, whenever the process dies.

New files are written under `_ingest/tmp`. The renames that remain are then recorded in the index, in the transaction
that records their result, and carried out. Whoever next opens the index finishes any that are left.

Files move in this order: the other tables' new rows in, old `runs` rows out, new `runs` rows in, the other old rows
out. The models ignore rows whose `revision` has no `runs` row, so a run is always its old self, absent or new.
"""

from __future__ import annotations

import shutil
import uuid
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from autopilot.ingest.storing.index import Index
from autopilot.plane.location import TABLES, table_files
from autopilot.plane.lock import locked

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

    from autopilot.ingest.merging.rows import Row, Rows

# Once a day has this many files, new rows join a small one, so that many small ingests do not make many small files.
_CROWDED = 8
_SMALL_FILE = 1 << 20
_WRITERS = 4  # much of their time is spent waiting for the disk
_BATCHES_A_COMMIT = 8


def recover(index: Index) -> None:
    """Finish an interrupted change, and take note of files that someone else added, changed or removed."""
    _carry_out(index)
    known = dict(index.db.execute("select file, stamp from files"))
    found = {_name(path): _stamp(path) for table in TABLES for path in table_files(index.plane, table)}
    changed = [file for file in known.keys() | found.keys() if known.get(file) != found.get(file)]
    if not changed:
        return
    from autopilot.plane.files import count_runs  # pyarrow is slow to import, and an unchanged plane needs none

    affected = set()
    for file in changed:
        affected.update(index.column("select run from contents where file = ?", file))
        _unlist(index, file)
        if file in found:
            counts = count_runs(index.plane / file)
            affected.update(counts)
            _list(index, file, found[file], counts)
    for run in affected:
        rows = "select sum(rows) from contents where run = ?1"
        if index.column(f"select 1 from runs where run = ?1 and rows is not ({rows})", run):
            index.evict(run)
    index.db.commit()


def publish(index: Index, new: dict[str, Rows], removed: Collection[str]) -> None:
    """Put some runs in the plane in place of any rows they have there, remove others, and commit the index."""
    with publishing(index) as publisher:
        publisher.add(new, removed)
        publisher.commit()


@contextmanager
def publishing(index: Index) -> Iterator[Publisher]:
    from concurrent.futures import ThreadPoolExecutor

    publisher = Publisher(index, writers := ThreadPoolExecutor(_WRITERS))
    try:
        yield publisher
    finally:
        writers.shutdown(cancel_futures=True)
        if publisher.has_uncommitted:
            shutil.rmtree(_staging(index), ignore_errors=True)  # give a full disk its space back


class _Staged(NamedTuple):
    writing: Future[None]
    temporary: Path
    file: str
    counts: Counter[str]


class Publisher:
    """Arrow lets go of the GIL, so the files of one batch are written while the caller makes the next."""

    def __init__(self, index: Index, writers: Executor) -> None:
        self._index, self._writers = index, writers
        self._staged: list[_Staged] = []
        self._leaving: dict[str, set[str]] = defaultdict(set)
        self._batches = 0

    @property
    def has_uncommitted(self) -> bool:
        return bool(self._batches)

    def add(self, new: dict[str, Rows], removed: Collection[str]) -> None:
        """Take in a batch, which must have no run in common with another since the last commit."""
        self._wait()  # which bounds memory
        self._batches += 1
        for run in (*new, *removed):
            for file in self._index.column("select file from contents where run = ?", run):
                self._leaving[file].add(run)
        arriving: dict[str, dict[str, list[Row]]] = defaultdict(dict)
        for table in sorted(TABLES, key=lambda table: table != "spans"):  # which take longest, and so start first
            for run, rows in new.items():
                if rows.tables[table]:
                    arriving[f"{table}/dt={rows.day}"][run] = rows.tables[table]
        hosts = [self._stage(folder, runs) for folder, runs in arriving.items()]
        # The next batch must not change a file that this one changes.
        if any(hosts) or self._leaving or self._batches == _BATCHES_A_COMMIT:
            self.commit()

    def commit(self) -> None:
        index = self._index
        self._wait()
        for staged in self._staged:
            _list(index, staged.file, _stamp(staged.temporary), staged.counts)
        added = [(staged.temporary.name, staged.file) for staged in self._staged]
        rewritten = [_stage_without(index, file, runs) for file, runs in self._leaving.items()]
        # Spans count only while a `runs` row of their revision is there, and a run never has two such rows.
        moves = [
            *(move for move in added if not move[1].startswith("runs/")),
            *(move for move in rewritten if move[1].startswith("runs/")),
            *(move for move in added if move[1].startswith("runs/")),
            *(move for move in rewritten if not move[1].startswith("runs/")),
        ]
        index.db.executemany("insert into moves values (null, ?, ?)", moves)
        self._staged, self._leaving, self._batches = [], defaultdict(set), 0
        index.db.commit()
        _carry_out(index)

    def _stage(self, folder: str, runs: dict[str, list[Row]]) -> Path | None:
        """Start to write a folder's new file. Returns the file that it extends, if any."""
        from autopilot.plane import files, schema

        host, temporary = _host(self._index, folder, self._leaving), _temporary(self._index)
        table = schema.table_of(folder.partition("/")[0], [row for rows in runs.values() for row in rows])
        writing = self._writers.submit(files.write, temporary, table, after=host)
        file = _name(host) if host else f"{folder}/part-{uuid.uuid4().hex}.parquet"
        self._staged.append(_Staged(writing, temporary, file, Counter({run: len(rows) for run, rows in runs.items()})))
        return host

    def _wait(self) -> None:
        for staged in self._staged:
            staged.writing.result()


def _host(index: Index, folder: str, busy: Collection[str]) -> Path | None:
    """The small file that new rows join, if the folder is crowded."""
    from autopilot.plane import files

    table = folder.partition("/")[0]
    siblings = index.column("select file from files where file > ? and file < ?", f"{folder}/", f"{folder}0")
    sizes = {index.plane / file: (index.plane / file).stat().st_size for file in siblings if file not in busy}
    small = sorted((path for path, size in sizes.items() if size < _SMALL_FILE), key=sizes.__getitem__)
    if len(small) < _CROWDED:
        return None
    return next((path for path in small if files.has_our_columns(path, table)), None)


def _stage_without(index: Index, file: str, runs: set[str]) -> tuple[str | None, str]:
    from autopilot.plane import files

    index.db.executemany("delete from contents where run = ? and file = ?", [(run, file) for run in runs])
    if not index.column("select 1 from contents where file = ? limit 1", file):
        _unlist(index, file)
        return None, file
    temporary = _temporary(index)
    files.copy_without(index.plane / file, temporary, runs)
    _list(index, file, _stamp(temporary), Counter())
    return temporary.name, file


def _carry_out(index: Index) -> None:
    if moves := index.db.execute("select temporary, file from moves order by step").fetchall():
        with locked(index.plane):
            for temporary, file in moves:
                target = index.plane / file
                if temporary is None:
                    target.unlink(missing_ok=True)
                    with suppress(OSError):
                        target.parent.rmdir()
                elif (staged := _staging(index) / temporary).exists():
                    target.parent.mkdir(parents=True, exist_ok=True)
                    staged.replace(target)
        index.db.execute("delete from moves")
        index.db.commit()
    shutil.rmtree(_staging(index), ignore_errors=True)


def _list(index: Index, file: str, stamp: str, counts: Counter[str]) -> None:
    index.db.execute("replace into files values (?, ?)", (file, stamp))
    index.db.executemany("insert into contents values (?, ?, ?)", [(run, file, rows) for run, rows in counts.items()])


def _unlist(index: Index, file: str) -> None:
    index.db.execute("delete from files where file = ?", (file,))
    index.db.execute("delete from contents where file = ?", (file,))


def _staging(index: Index) -> Path:
    return index.plane / "_ingest" / "tmp"


def _temporary(index: Index) -> Path:
    _staging(index).mkdir(exist_ok=True)
    return _staging(index) / f"{uuid.uuid4().hex}.tmp"


def _name(path: Path) -> str:
    return "/".join(path.parts[-3:])


def _stamp(path: Path) -> str:
    status = path.stat()
    return f"{status.st_size}:{status.st_mtime_ns}"
