"""Reads a manifest: CSV, TSV or JSONL rows that name a log or a run and give facts about it."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from autopilot.errors import InputError
from autopilot.ingest.labelling.facts import Facts, facts_of, name_of
from autopilot.ingest.values import dumps
from autopilot.tables import Cells, read_table

MAX_BYTES = 64 << 20


class Entry(NamedTuple):
    line: int
    path: str | None  # absolute, with links resolved
    run_id: str | None
    facts: Facts


class Manifest(NamedTuple):
    path: Path
    entries: list[Entry]


class Row(NamedTuple):
    line: int
    path: str | None  # absolute, with links resolved
    run_id: str | None
    cells: dict[str, str]  # the others, by `name_of` their headings


def read_manifest(path: Path) -> Manifest:
    entries = []
    for row in read_rows(path, "--manifest", ["path"]):
        try:
            entries.append(Entry(row.line, row.path, row.run_id, facts_of(row.cells)))
        except ValueError as error:
            raise InputError(f"{path}, line {row.line}: {error}.") from error
    return Manifest(path, entries)


def read_rows(path: Path, option: str, log_columns: Sequence[str]) -> Iterator[Row]:
    """The rows of any table about runs. The first of `log_columns` that a row has names its log."""
    line = 0
    for line, cells in read_table(path, option, [*log_columns, "run_id"], MAX_BYTES):
        try:
            yield _row(line, cells, path.parent, log_columns)
        except ValueError as error:
            raise InputError(f"{path}, line {line}: {error}.") from error
    if not line:
        raise InputError(f"{path}: it has no rows. Give each log a row, with its `{log_columns[0]}` or `run_id`.")


def _row(line: int, given: Cells, folder: Path, log_columns: Sequence[str]) -> Row:
    cells = [
        cell
        for key, value in given
        for cell in (value.items() if key == "tags" and isinstance(value, dict) else [(key, value)])
        if cell[1] is not None
    ]
    named = {name_of(key): value if isinstance(value, str) else dumps(value).decode() for key, value in cells}
    if len(named) < len(cells):
        ((twice, _),) = Counter(name_of(heading) for heading, _ in cells).most_common(1)
        raise ValueError(f"two columns are named {twice[:60]!r}. Rename or remove one")
    column = next((name for name in log_columns if name in named), log_columns[0])
    log, run_id = named.pop(column, "").strip(), named.pop("run_id", "").strip()
    if not log and not run_id:
        raise ValueError(f"the row has neither a {column} nor a run_id")
    if not os.path.lexists(folder / log):
        log = os.path.expanduser(log.replace("\\", "/"))  # noqa: PTH111 (Path's raises for an unknown user)
    return Row(line, os.path.realpath(folder / log) if log else None, run_id or None, named)
