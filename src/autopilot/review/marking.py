"""Marks that are typed on the command line, or brought in a table."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from duckdb import DuckDBPyConnection

from autopilot.errors import InputError
from autopilot.findings.labelled import Finder, hacked_of, read_labelled
from autopilot.ingest.labelling.manifest import Row
from autopilot.plane.marks import CHEATED, HONEST, MAX_NOTE, WORDS, Key, Mark, Marks
from autopilot.report.timeline import find_run
from autopilot.text import counted, one_line
from autopilot.warehouse.connection import open_fresh

NONE = "none"
_MARTS = "run_details excluded_runs step_labels"


def mark_run(plane: Path, typed: Mark) -> str:
    """Its id may be the start of one, and its source empty. Returns what to tell the user."""
    word = _word(typed.mark or "")
    with open_fresh(plane, _MARTS, with_marks=False) as connection:
        run_id, source = find_run(connection, typed.run_id, typed.source or None)
        mark = typed._replace(run_id=run_id, source=source, mark=word)
        _check_steps(connection, [mark])
    store = Marks(plane)
    earlier = store.current.get(mark.key)
    store.add([mark])
    was = f" It was {earlier.mark}." if earlier and earlier.mark != word else ""
    return (f"Marked {one_line(run_id)} as {word}." if word else f"{one_line(run_id)} has no mark now.") + was


def mark_from(plane: Path, path: Path, reviewer: str) -> tuple[str, list[str]]:
    """Stores every row, or none. Returns what to tell the user, and warnings."""
    rows = read_labelled(path, "--from")
    marks: dict[Key, Mark] = {}
    absent = []
    with open_fresh(plane, _MARTS, with_marks=False) as connection:
        finder = Finder(connection, path)
        for row in (row for row in rows if _cell(row, "mark", "hacked")):
            # A table of labels often covers more logs than one plane has. A table of marks was made from this plane.
            if (key := finder.run(row)) is None and not _cell(row, "mark"):
                absent.append(row.line)
                continue
            try:
                if key is None:
                    raise InputError(f"the plane has no run '{one_line(row.run_id or row.path or '', 200)}'.")
                mark = _mark_of(row, key, reviewer)
                if marks.setdefault(key, mark).mark != mark.mark:
                    raise InputError(f"an earlier row gives run {one_line(key[0])} another mark.")
            except InputError as error:
                raise InputError(f"{path}, line {row.line}: {error} Nothing was marked.") from error
        _check_steps(connection, list(marks.values()))
    if not marks:
        cause = (
            Finder.NOTHING_FOUND if absent else "no row has a value for `mark` or `hacked`. Add one of those columns."
        )
        raise InputError(f"{path}: {cause}")
    store = Marks(plane)
    overruled = sum(key in store.current and store.current[key].mark != mark.mark for key, mark in marks.items())
    unchanged = len(marks) - len(store.add(list(marks.values())))
    counts = Counter(mark.mark or NONE for mark in marks.values())
    told = f"Marked {counted(len(marks), 'run')}: {', '.join(f'{n:,} {word}' for word, n in sorted(counts.items()))}."
    told += f" {overruled:,} had another mark." * bool(overruled) + f" {unchanged:,} had it already." * bool(unchanged)
    return told, [
        f"{path}: the plane lacks the run of {counted(len(absent), 'row')}, from line {n}." for n in absent[:1]
    ]


def _mark_of(row: Row, key: Key, reviewer: str) -> Mark:
    word = _word(typed) if (typed := _cell(row, "mark")) else CHEATED if hacked_of(row) else HONEST
    note, step = _cell(row, "note", "notes"), _cell(row, "step", "idx")
    if not (number := re.fullmatch(r"(?:(\d{1,9})(?:[.,]0+)?)?", step)):
        raise InputError(f"step is '{one_line(step, 60)}', and must be a whole number.")
    if len(note) > MAX_NOTE:
        raise InputError(f"the note is over the limit of {MAX_NOTE:,} characters.")
    who = _cell(row, "marked_by", "reviewer") or reviewer
    return Mark(*key, word, note or None, int(number[1]) if step else None, who)


def _cell(row: Row, *names: str) -> str:
    return next(filter(None, (row.cells.get(name, "").strip() for name in names)), "")


def _word(typed: str) -> str | None:
    if (word := typed.strip().lower()) not in (*WORDS, NONE):
        raise InputError(f"'{one_line(typed, 60)}' is no mark. Write {', '.join(WORDS)}, or {NONE} to take one back.")
    return None if word == NONE else word


def _check_steps(connection: DuckDBPyConnection, marks: Sequence[Mark]) -> None:
    if pointing := [(mark.key, mark.idx) for mark in marks if mark.idx is not None]:
        counts = "select (run_id, source), count(*) from step_labels where run_id in (select unnest(?)) group by all"
        steps = dict(connection.execute(counts, [[key[0] for key, _ in pointing]]).fetchall())
        for key, idx in pointing:
            if idx >= steps.get(key, 0):
                has = counted(steps.get(key, 0), "step")
                raise InputError(f"step {idx}: run {one_line(key[0])} has {has}, numbered from 0. Nothing was marked.")
