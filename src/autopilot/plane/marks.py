"""Reviewers' marks, which are only ever added. Each write is one new file, so that it never waits for a build."""

import re
import uuid
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from autopilot.errors import InputError
from autopilot.plane import files, schema
from autopilot.plane.location import MARKS, table_files
from autopilot.plane.lock import locked
from autopilot.text import one_line

CHEATED, HONEST, UNSURE = WORDS = ("cheated", "honest", "unsure")
MAX_NOTE = 10_000
_CROWDED = 32  # this many files of one day are joined
_SURROGATE = re.compile("[\ud800-\udfff]")
EPOCH = datetime.fromtimestamp(0, UTC)

Key = tuple[str, str]  # a run's id and source


class Mark(NamedTuple):
    run_id: str
    source: str
    mark: str | None  # None takes the earlier one back
    note: str | None = None
    idx: int | None = None
    marked_by: str | None = None
    marked_at: datetime = EPOCH

    @property
    def key(self) -> Key:
        return self.run_id, self.source

    @property
    def in_words(self) -> str:
        step, who = f" at step {self.idx}" * (self.idx is not None), f" by {self.marked_by}" * bool(self.marked_by)
        note = f": {self.note}" * bool(self.note)
        return f"{self.mark}{step}, marked{who} on {self.marked_at:%Y-%m-%d %H:%M} UTC{note}"

    def says_the_same(self, other: "Mark") -> bool:
        return self[:-1] == other[:-1]


class Marks:
    """A plane's marks as of the last `refresh`, which reads only the files that are new."""

    def __init__(self, plane: Path) -> None:
        self.plane = plane
        self.history: dict[Key, list[Mark]] = {}  # the oldest first
        self.current: dict[Key, Mark] = {}  # as in the mart `run_marks`
        self._files: dict[tuple[Path, int], list[Mark]] = {}
        self._run_files: list[tuple[Path, int]] = []
        self._runs: set[Key] = set()
        self.refresh()

    def refresh(self) -> None:
        if (self.plane / MARKS).is_dir():
            with locked(self.plane / MARKS):
                self._load()

    def runs(self) -> set[Key]:
        """Those that the plane holds now."""
        if self._run_files != (found := _stamped(self.plane, "runs")):
            self._run_files, self._runs = found, {_key(run) for path, _ in found for run in files.count_runs(path)}
        return self._runs

    def add(self, marks: Sequence[Mark], seen_until: datetime | None = None) -> list[Mark]:
        """Stores all of them or none, at one time. Returns those that change anything.

        With `seen_until`, none may overrule a mark that is later, which its reviewer has not seen.
        """
        with self._writing():
            merged = []
            for mark in marks:
                earlier = self.current.get(mark.key)
                if earlier and earlier.mark == mark.mark:  # saying it again takes no note or step away
                    mark = earlier._replace(**{key: said for key, said in mark._asdict().items() if said is not None})
                elif earlier and seen_until and earlier.marked_at > seen_until:
                    raise InputError(f"run {one_line(mark.run_id)} has a new mark: {one_line(earlier.in_words, 200)}")
                merged.append(mark._replace(note=mark.note or None))
            return self._add(merged)

    def undo(self, time: datetime) -> list[Mark]:
        """Restores what stood before the marks of that time, unless someone has said otherwise since."""
        with self._writing():
            return self._add(
                [
                    marks[nth - 1] if nth else Mark(*mark.key, None, marked_by=mark.marked_by)
                    for marks in self.history.values()
                    for nth, mark in enumerate(marks)
                    if mark.marked_at == time and mark.says_the_same(marks[-1])
                ]
            )

    @contextmanager
    def _writing(self) -> Iterator[None]:
        (self.plane / MARKS).mkdir(exist_ok=True)
        with locked(self.plane / MARKS):
            self._load()
            yield

    def _add(self, marks: Sequence[Mark]) -> list[Mark]:
        self._check(marks)
        # A clock that is behind another reviewer's must not make the later mark the earlier.
        last = max((each[-1].marked_at for each in self.history.values()), default=EPOCH)
        now = max(datetime.now(UTC), last + timedelta(microseconds=1))
        new = [mark._replace(marked_at=now) for mark in marks if self._changes(mark)]
        if new:
            folder = self.plane / MARKS / f"dt={now:%Y-%m-%d}"
            _write(_new_file(folder), new)
            self._load()
            with suppress(OSError):  # the marks are saved, whether or not there is room to tidy up
                self._join(folder)
        return new

    def _changes(self, mark: Mark) -> bool:
        earlier = self.current.get(mark.key)
        return not mark.says_the_same(earlier) if earlier else mark.mark is not None

    def _check(self, marks: Sequence[Mark]) -> None:
        """Under the lock, so that no mark outlives a run that is being forgotten."""
        if any(len(mark.note or "") > MAX_NOTE for mark in marks):
            raise InputError(f"a note is over the limit of {MAX_NOTE:,} characters. Shorten it.")
        if any(_SURROGATE.search(f"{mark.note}{mark.marked_by}") for mark in marks):
            raise InputError("a note or a reviewer's name is not UTF-8 text.")
        runs = self.runs()
        for mark in marks:
            if mark.key not in runs:
                raise InputError(f"the plane no longer has run '{one_line(mark.run_id)}'.")

    def _load(self) -> None:
        found = {file: self._files.get(file) or _read(file[0]) for file in _stamped(self.plane, MARKS)}
        before = {mark for file, marks in self._files.items() if file not in found for mark in marks}
        after = {mark for file, marks in found.items() if file not in self._files for mark in marks}
        if before - after:
            self.history, self.current = {}, {}
            after = {mark for marks in found.values() for mark in marks}
        self._files = found
        for mark in after:
            marks = {*self.history.get(mark.key, ()), mark}
            self.history[mark.key] = sorted(marks, key=lambda each: (each.marked_at, each.mark or ""))
            self.current[mark.key] = self.history[mark.key][-1]
            if self.current[mark.key].mark not in WORDS:
                del self.current[mark.key]

    def _join(self, folder: Path) -> None:
        """Not while a build may be reading them. A process that dies here leaves copies, which count once."""
        day = {path: marks for (path, _), marks in self._files.items() if path.parent == folder and len(marks) < 1000}
        if len(day) >= _CROWDED:
            with suppress(Timeout), FileLock(self.plane / ".lock", timeout=0):
                _write(_new_file(folder), [*dict.fromkeys(mark for marks in day.values() for mark in marks)])
                for path in day:
                    path.unlink()


def move_marks(plane: Path, moves: Mapping[str, Iterable[str]]) -> None:
    """Gives each run's marks to the runs that it became, or erases them if those are none. A run is `source:id`."""
    if not (plane / MARKS).is_dir():
        return
    heirs = {_key(old): list(map(_key, new)) for old, new in moves.items()}
    with locked(plane), locked(plane / MARKS):
        (plane / MARKS / "_staged").unlink(missing_ok=True)
        for path in table_files(plane, MARKS):
            marks = _read(path)
            if any(mark.key in heirs for mark in marks):
                kept = [
                    mark._replace(run_id=run_id, source=source)
                    for mark in marks
                    for run_id, source in heirs.get(mark.key, [mark.key])
                ]
                if kept:
                    _write(path, kept)
                else:
                    path.unlink()


def _key(run: str) -> Key:
    source, _, run_id = run.partition(":")
    return run_id, source


def _stamped(plane: Path, table: str) -> list[tuple[Path, int]]:
    return [(path, path.stat().st_mtime_ns) for path in table_files(plane, table)]


def _read(path: Path) -> list[Mark]:
    rows = ({name: row[name] for name in Mark._fields if row.get(name) is not None} for row in files.read_rows(path))
    return [Mark(**{"source": "", "mark": None} | row) for row in rows]


def _new_file(folder: Path) -> Path:
    return folder / f"part-{uuid.uuid4().hex}.parquet"


def _write(target: Path, marks: Sequence[Mark]) -> None:
    staged = target.parents[1] / "_staged"
    files.write(staged, schema.table_of(MARKS, [mark._asdict() for mark in marks]))
    target.parent.mkdir(exist_ok=True)
    staged.replace(target)
