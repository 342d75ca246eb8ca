"""Runs a user's query and writes its rows as a table, JSON or CSV."""

import csv
import json
import math
from collections.abc import Iterator, Sequence
from datetime import date, time
from decimal import Decimal
from pathlib import Path
from typing import Any, TextIO

import duckdb

from autopilot.errors import InputError
from autopilot.streams import has_reader
from autopilot.text import one_line, printable
from autopilot.warehouse.connection import open_fresh

TABLE_ROWS = 10_000  # a table is for reading; JSON and CSV have no limit
CELL_WIDTH = 120

Rows = Iterator[Sequence[Any]]


def write_query(plane: Path, sql: str, form: str, out: TextIO) -> None:
    connection = open_fresh(plane, for_sql=sql)
    try:
        if not connection.extract_statements(sql):
            raise InputError('the query is empty. Try: autopilot query "from process_metrics"')
        connection.execute(sql)
        columns = [column[0] for column in connection.description or []]
        write_rows(columns, _rows(connection, out), form, out)
    except duckdb.Error as error:
        cause = one_line(str(error).split("\n\nLINE ")[0], 400)
        hint = (
            ' `autopilot query "show tables"` lists the tables.' if isinstance(error, duckdb.CatalogException) else ""
        )
        raise InputError(cause + hint) from error


def write_rows(columns: list[str], rows: Rows, form: str, out: TextIO) -> None:
    {"table": _table, "json": _json, "csv": _csv}[form](columns, rows, out)


def _rows(connection: duckdb.DuckDBPyConnection, out: TextIO) -> Rows:
    while has_reader(out) and (batch := connection.fetchmany(2048)):
        yield from batch


def _plain(value: Any) -> Any:
    """A value as JSON can hold it."""
    match value:
        case None | int() | str():
            return value
        case float() | Decimal():
            return float(value) if math.isfinite(value) else None
        case dict():
            return {str(key): _plain(item) for key, item in value.items()}
        case list() | tuple():
            return [_plain(item) for item in value]
        case date() | time():
            return value.isoformat()
    return str(value)


def _text(value: Any) -> str:
    plain = _plain(value)
    return "" if plain is None else plain if isinstance(plain, str) else json.dumps(plain, ensure_ascii=False)


def _json(columns: list[str], rows: Rows, out: TextIO) -> None:
    keys: list[str] = []
    for column in columns:  # a join can give two columns one name, and neither may be lost
        keys.append(column if column not in keys else f"{column}_{len(keys)}")
    separator = "["
    for row in rows:
        out.write(separator + json.dumps(dict(zip(keys, map(_plain, row), strict=True))))
        separator = ",\n "
    out.write("[]\n" if separator == "[" else "]\n")


def _csv(columns: list[str], rows: Rows, out: TextIO) -> None:
    def cell(value: Any) -> str:
        # A spreadsheet would run text that starts like a formula.
        is_formula = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
        return "'" * is_formula + printable(_text(value))

    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(map(cell, columns))
    writer.writerows(map(cell, row) for row in rows)


def _table(columns: list[str], rows: Rows, out: TextIO) -> None:
    lines = [[one_line(column) for column in columns]]
    numeric = [False] * len(columns)
    count = 0
    for count, row in enumerate(rows, 1):
        if count <= TABLE_ROWS:
            lines.append([_cell(value) for value in row])
            numeric = [known or type(value) in (int, float, Decimal) for known, value in zip(numeric, row, strict=True)]
    widths = [max(map(len, cells)) for cells in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    for line in lines:
        cells = (
            f"{cell:{'>' if right else '<'}{width}}" for cell, right, width in zip(line, numeric, widths, strict=True)
        )
        out.write("  ".join(cells).rstrip() + "\n")
    more = f"; the first {TABLE_ROWS:,} are shown, and --format csv gives all" if count > TABLE_ROWS else ""
    out.write(f"({count:,} row{'s' * (count != 1)}{more})\n")


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return str(round(value, 4)) if abs(value) >= 0.01 else f"{value:.3g}"
    return "NULL" if value is None else one_line(_text(value)[: 10 * CELL_WIDTH], CELL_WIDTH)
