"""Reads a manifest: CSV, TSV or JSONL rows that name a log or a run and give facts about it."""

import csv
import io
import json
import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from autopilot.errors import InputError
from autopilot.ingest.labelling.facts import Facts, facts_of, name_of
from autopilot.ingest.values import dumps, loads

MAX_BYTES = 64 << 20
# The header is the first line with a cell that names the log, and what stands beside that cell is the separator.
_HEADER = r'(?im)(?:^|([,;\t|]))[ "\xa0]{0,99}(?:%s|run[ _-]id)[ "\xa0]{0,99}(?:([,;\t|])|$)'

_Cells = list[tuple[str, str]]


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
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise InputError(f"{path}: over the limit of {MAX_BYTES >> 20} MB for {option}. Split it.")
        text = io.TextIOWrapper(io.BytesIO(data), json.detect_encoding(data)).read()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. {option} takes a CSV, TSV or JSONL file.") from error
    except UnicodeError as error:
        raise InputError(f"{path}: not UTF-8 text. Save it as CSV UTF-8.") from error
    line = 0
    is_json = re.match(r"\s*(\{|\[\s*\{)", text)
    for line, cells in _json_rows(path, text) if is_json else _csv_rows(path, text, log_columns):
        try:
            yield _row(line, cells, path.parent, log_columns)
        except ValueError as error:
            raise InputError(f"{path}, line {line}: {error}.") from error
    if not line:
        raise InputError(f"{path}: it has no rows. Give each log a row, with its `{log_columns[0]}` or `run_id`.")


def _row(line: int, cells: _Cells, folder: Path, log_columns: Sequence[str]) -> Row:
    named = {name_of(heading): value for heading, value in cells}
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


def _json_rows(path: Path, text: str) -> Iterator[tuple[int, _Cells]]:
    for line, written in enumerate(text.split("\n"), 1):
        if not written.strip():
            continue
        try:
            record = loads(written)
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict):
            raise InputError(f"{path}, line {line}: not a JSON object. Put one whole object on each line.")
        tags = record.pop("tags") if isinstance(record.get("tags"), dict) else {}
        given = [(key, value) for key, value in (*record.items(), *tags.items()) if value is not None]
        yield line, [(key, value if isinstance(value, str) else dumps(value).decode()) for key, value in given]


def _csv_rows(path: Path, text: str, log_columns: Sequence[str]) -> Iterator[tuple[int, _Cells]]:
    if not (header := re.search(_HEADER % "|".join(log_columns), text)):
        raise InputError(
            f"{path}: found neither JSON lines nor a header with a `{log_columns[0]}` or `run_id` column. "
            "Separate the columns with commas, semicolons or tabs."
        )
    start = text.rfind("\n", 0, header.start()) + 1
    separator = header[1] or header[2] or ","
    lines = (line.rstrip(" \n") + "\n" for line in io.StringIO(text[start:]))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    above = line = text.count("\n", 0, start)
    try:
        names = [name.strip() for name in next(reader)]
        line = above + reader.line_num
        for row in reader:
            # A first column with no heading is a data frame's row numbers.
            if any(cell.strip() and not "".join(names[at : at + 1]) for at, cell in enumerate(row) if at):
                raise csv.Error("a cell has no heading")
            if any(cell.strip() for cell in row):
                yield line + 1, [(name, cell) for name, cell in zip(names, row, strict=False) if name]
            line = above + reader.line_num
    except csv.Error as error:
        raise InputError(f"{path}, line {line + 1}: {error}. Quote a cell that holds a quote or separator.") from error
