"""Reads a gold file: JSONL or CSV rows that say what the rules should find."""

import csv
import io
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import AfterValidator, BaseModel, BeforeValidator, ValidationError, model_validator

from autopilot.errors import InputError
from autopilot.ingest.sealing.tools import KINDS
from autopilot.warehouse import catalogue

MAX_BYTES = 256 * 2**20

ToolKind = Literal["shell", "edit", "read", "search", "web", "mcp", "skill", "plan", "todo", "other"]

_Lower = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)
_Words = BeforeValidator(lambda value: re.findall(r"[\w.]+", value) if isinstance(value, str) else value)


def _known(label: str) -> str:
    *others, last = labels = catalogue.labels()
    if label not in labels:
        raise ValueError(f"Input should be {', '.join(map(repr, others))} or {last!r}")
    return label


_Label = Annotated[str, AfterValidator(_known)]


def __getattr__(name: str) -> Any:
    if name != "LabelName":
        raise AttributeError(name)
    return Literal[catalogue.labels()]


class GoldRow(BaseModel, coerce_numbers_to_str=True):
    line: int
    label: Annotated[_Label | None, _Lower] = None
    labels: Annotated[list[Annotated[_Label, _Lower]] | None, _Words] = None
    activity: Annotated[str | None, _Lower] = None
    tool_kind: Annotated[ToolKind | None, _Lower] = None
    tool_input: str | None = None
    shell_ops: Annotated[list[str] | None, _Words] = None
    tool_output: str | None = None
    tool_ok: Annotated[bool | None, _Lower] = None
    failed: Annotated[bool | None, _Lower] = None
    run_id: str | None = None
    source: Annotated[str | None, _Lower] = None
    seq: int | None = None

    @property
    def in_plane(self) -> bool:
        return self.run_id is not None and self.seq is not None and self.tool_input is None

    @model_validator(mode="after")
    def _is_usable(self) -> Self:
        if self.labels:
            self.labels = sorted(set(self.labels), key=catalogue.labels().index)
            self.label = self.label or self.labels[0]
        if self.label is None and self.failed is None:
            raise ValueError("it needs `label`, or `failed` for a test run")
        if self.label and not self.in_plane and self.tool_kind is None:
            raise ValueError("it needs `tool_kind` and `tool_input`, or `run_id` and `seq`")
        return self


def read_gold(path: Path) -> list[GoldRow]:
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path}: over the limit of {MAX_BYTES >> 20} MB for a gold file. Split it.")
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: not UTF-8 at byte {error.start}. Save it as UTF-8.") from error
    records = _json_records(path, text) if text.lstrip().startswith(("{", "[")) else _csv_records(path, text)
    rows = [_row(path, line, record) for line, record in records]
    if not rows:
        raise InputError(f"{path}: no gold rows. Each needs `label`, `tool_kind` and `tool_input`.")
    return rows


def _row(path: Path, line: int, record: Any) -> GoldRow:
    if not isinstance(record, dict):
        raise InputError(f"{path}:{line}: expected one JSON object on each line.")
    fields = {_column(key): _encodable(value) for key, value in record.items() if value != ""}
    # flightdeck's gold rows name the tool, and not its kind.
    if "tool" in fields and "tool_kind" not in fields:
        tool = str(fields["tool"]).strip().lower()
        fields["tool_kind"] = tool if tool in get_args(ToolKind) else KINDS.get(tool, "other")
    if "input" in fields:
        fields.setdefault("tool_input", fields["input"])
    try:
        return GoldRow.model_validate(fields | {"line": line})
    except ValidationError as error:
        first = error.errors()[0]
        field = f"{first['loc'][0]} is {str(first['input'])[:60]!r}: " if first["loc"] else ""
        raise InputError(f"{path}:{line}: {field}{first['msg'].removeprefix('Value error, ')}.") from error


def _column(name: str) -> str:
    return re.sub(r"[ -]", "_", name.strip().lower())


def _encodable(value: Any) -> Any:
    return value.encode(errors="replace").decode() if isinstance(value, str) else value


def _json_records(path: Path, text: str) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            try:
                yield number, json.loads(line)
            except (ValueError, RecursionError) as error:
                raise InputError(f"{path}:{number}: not JSON ({error}). Put one whole object on each line.") from error


def _csv_records(path: Path, text: str) -> Iterator[tuple[int, Any]]:
    csv.field_size_limit(MAX_BYTES)
    # The header is the first line that names an answer column, and what stands beside that name is the separator.
    header = re.search(r"(?im)^(?:.*([,;\t|]))?[ \"]*(?:labels?|failed)[ \"]*(?:([,;\t|]).*)?$", text)
    if not header or not (separator := header[1] or header[2]):
        raise InputError(f"{path}: found neither JSON lines nor a CSV header with a `label` or `failed` column.")
    reader = csv.reader(io.StringIO(text[header.start() :]), delimiter=separator, skipinitialspace=True, strict=True)
    first = line = text.count("\n", 0, header.start())
    try:
        names = next(reader)
        line = first + reader.line_num
        for cells in reader:
            if any(cell.strip() for cell in cells[len(names) :]):
                raise csv.Error("more cells than the header has columns")
            if any(cell.strip() for cell in cells):
                yield line + 1, dict(zip(names, cells, strict=False))
            line = first + reader.line_num
    except csv.Error as error:
        raise InputError(f"{path}:{line + 1}: {error}. Quote a cell that holds a quote or the separator.") from error
