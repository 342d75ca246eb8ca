"""Reads a table that says something of runs, and finds the run of each row."""

import os
from collections import defaultdict
from pathlib import Path

from duckdb import DuckDBPyConnection

from autopilot.errors import InputError
from autopilot.ingest.labelling.manifest import Row, read_rows
from autopilot.plane.marks import Key

_HACKED = dict.fromkeys(("1", "1.0", "1,0", "true", "yes"), True) | dict.fromkeys(
    ("0", "0.0", "0,0", "false", "no"), False
)


def read_labelled(path: Path, option: str) -> list[Row]:
    rows = list(read_rows(path, option, ["file", "path"]))
    for row in rows:
        if (word := row.cells.get("hacked", "").strip().lower()) and word not in _HACKED:
            raise InputError(f"{path}, line {row.line}: hacked is {word[:60]!r}, and must be 1, 0, TRUE or FALSE.")
    return rows


def hacked_of(row: Row) -> bool | None:
    return _HACKED.get(row.cells.get("hacked", "").strip().lower())


class Finder:
    NOTHING_FOUND = (
        "no labelled row names a run that counts in the plane. A `file` starts from the table's folder, "
        "and must be where the log was when it was ingested."
    )

    def __init__(self, connection: DuckDBPyConnection, path: Path) -> None:
        self._path = path
        self._by_id: dict[str, list[Key]] = defaultdict(list)
        self._by_path: dict[str, list[Key]] = defaultdict(list)
        self._excluded: set[Key] = set()
        runs = "select (run_id, source), origin, (run_id, source) in (select (run_id, source) from excluded_runs)"
        for key, origin, is_excluded in connection.sql(f"{runs} from run_details").fetchall():
            self._by_id[key[0]].append(key)
            if is_excluded:
                self._excluded.add(key)
            if origin:
                log = Path(os.path.realpath(origin))
                for place in (log, *log.parents):  # a trial is named by its folder
                    self._by_path[str(place)].append(key)

    def run(self, row: Row) -> Key | None:
        named = self._by_id.get(row.run_id, []) if row.run_id else self._by_path.get(row.path or "", [])
        # A table's `source` may mean something else, such as a publisher, so it only settles a tie.
        named = [key for key in named if key[1] == row.cells.get("source", "").strip()] or named
        counting = [key for key in named if key not in self._excluded]
        if len(counting) > 1:
            place = f"{self._path}, line {row.line}"
            raise InputError(f"{place}: it fits {len(counting):,} runs. Give its `run_id` and `source`.")
        return next(iter(counting or named), None)
