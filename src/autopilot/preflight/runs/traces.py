"""Scores logs that are in no plane."""

import filecmp
import re
from collections.abc import Sequence
from contextlib import closing
from itertools import combinations
from pathlib import Path

from autopilot.errors import InputError
from autopilot.plane.location import TABLES, locate_to_read, table_files
from autopilot.preflight.loading.case import Case
from autopilot.preflight.runs.plane_runs import MARTS, PlaneRun, PlaneRuns, Row


def read_logs(groups: Sequence[Sequence[Path]], cases: Sequence[Case], rules_from: str | None) -> list[list[PlaneRun]]:
    """The runs in each group of logs, in order, from one build that has the team's rules."""
    from autopilot.warehouse.memory import evaluated
    from autopilot.warehouse.rules import UNUSED_DISMISSAL, warn_once

    for first, second in (pair for group in groups for pair in combinations(group, 2)):
        if first.resolve() == second.resolve() or (
            first.is_file() and second.is_file() and filecmp.cmp(first, second, False)
        ):
            raise _given_twice(first, second)
    logs = list(dict.fromkeys(log for group in groups for log in group))
    rules = locate_to_read(rules_from, only_rules=True)
    # Each log is read alone and its ids get a prefix, or a bad trace made by editing a good one would merge with it.
    parts = [part for number, log in enumerate(logs) for part in _rows(log, f"{number}/")]
    with closing(evaluated(parts, MARTS.split(), rules)) as connection:
        for (warning,) in connection.sql("select warning from rule_warnings order by 1").fetchall():
            if not warning.startswith(UNUSED_DISMISSAL):  # the run that it names is in the plane
                warn_once(warning)
        stored = PlaneRuns(connection, cases)
        runs = {log: stored.with_prefix(f"{number}/") for number, log in enumerate(logs)}
    if empty := next((log for log in logs if not runs[log]), None):
        raise InputError(f"{empty}: found no agent run. Score a bundle with --run")
    for first, second in (pair for group in groups for pair in combinations(group, 2)):
        if any(_is_same(one, other) for one in runs[first] for other in runs[second]):
            raise _given_twice(first, second)
    return [[run for log in group for run in runs[log]] for group in groups]


def _is_same(one: PlaneRun, other: PlaneRun) -> bool:
    """Whether a run is a copy, however it was saved. A log that was edited into another run keeps its id."""
    return (one.id, one.started_at, one.run) == (other.id, other.started_at, other.run)


def _given_twice(first: Path, second: Path) -> InputError:
    also = "is given twice" if first == second else f"holds the same run as {first}"
    return InputError(f"{second}: it {also}. Give each run once")


def _rows(log: Path, prefix: str) -> list[dict[str, list[Row]]]:
    if table_files(log, "runs") and {path.name for path in log.glob("[!.]*")} <= set(TABLES):  # as `init` saves a run
        return [{table: _saved(log, table, prefix) for table in TABLES}]
    from autopilot.ingest.loose import read_path, rows_of

    runs, notes = read_path(log)
    if not runs:
        cause = f": {notes[0].reason}" if len(notes) == 1 else ""
        raise InputError(f"{log}: found no agent run{cause}. Score a bundle with --run")
    # In a folder, other files may lie beside the logs, but JSON lines that were not read are likely one of them.
    for note in notes:
        is_lines = {".jsonl", ".ndjson"} & set(Path(note.path.lower()).suffixes)
        if note.status == "skipped" and is_lines and re.search("format|archive|not JSON", note.reason):
            raise InputError(f"{note.path}: {note.reason}. Move it out of {log}, or name the logs one by one")
    return [rows_of(run, prefix) for run in runs]


def _saved(stored: Path, table: str, prefix: str) -> list[Row]:
    import pyarrow as pa

    from autopilot.plane.files import read_rows
    from autopilot.plane.schema import table_of

    rows: list[Row] = []
    for path in table_files(stored, table):
        try:
            rows += table_of(table, [row | {"run_id": prefix + row["run_id"]} for row in read_rows(path)]).to_pylist()
        except (pa.ArrowException, OSError, KeyError, TypeError) as error:
            raise InputError(f"{path}: it is not a table of a data plane: {error}") from None
    return rows
