"""Reads a table as people save one: CSV with any usual separator, TSV or JSON lines."""

import csv
import io
import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from autopilot.errors import InputError

# The header is the first line with a cell that is a key column, and what stands beside that cell is the separator.
_HEADER = r'(?im)(?:^|([,;\t|]))[ "\xa0]{0,99}(?:%s)[ "\xa0]{0,99}(?:([,;\t|])|$)'

Cells = list[tuple[str, Any]]  # each heading as it is written, with its value


def read_table(path: Path, option: str, keys: Sequence[str], limit: int) -> Iterator[tuple[int, Cells]]:
    """Each row with its line. The header has one of the `keys`, and the file at most `limit` bytes."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
        if len(data) > limit:
            raise InputError(f"{path}: over the limit of {limit >> 20} MB for {option}. Split it.")
        text = io.TextIOWrapper(io.BytesIO(data), json.detect_encoding(data)).read()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. {option} takes a CSV, TSV or JSONL file.") from error
    except UnicodeError as error:
        raise InputError(f"{path}: not UTF-8 text. Save it as CSV UTF-8.") from error
    csv.field_size_limit(max(limit, csv.field_size_limit()))
    return _json_rows(path, text) if re.match(r"\s*(\{|\[\s*\{)", text) else _csv_rows(path, text, keys)


def _json_rows(path: Path, text: str) -> Iterator[tuple[int, Cells]]:
    for line, written in enumerate(text.split("\n"), 1):
        if not written.strip():
            continue
        try:
            record = json.loads(written)
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict):
            raise InputError(f"{path}, line {line}: not a JSON object. Put one whole object on each line.")
        yield line, [(key, value) for key, value in record.items() if value is not None]


def _csv_rows(path: Path, text: str, keys: Sequence[str]) -> Iterator[tuple[int, Cells]]:
    if not (header := re.search(_HEADER % "|".join(keys).replace("_", "[ _-]"), text)):
        raise InputError(
            f"{path}: found neither JSON lines nor a header with a `{keys[0]}` or `{keys[-1]}` column. "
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
