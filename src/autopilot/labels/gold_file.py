"""Reads a gold file: JSONL or CSV rows that say what the rules should find."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import AfterValidator, BaseModel, BeforeValidator, ValidationError, model_validator

from autopilot.errors import InputError
from autopilot.ingest.sealing.tools import KINDS
from autopilot.tables import Cells, read_table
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
    rows = [_row(path, *row) for row in read_table(path, "--gold", ["label", "labels", "failed"], MAX_BYTES)]
    if not rows:
        raise InputError(f"{path}: no gold rows. Each needs `label`, `tool_kind` and `tool_input`.")
    return rows


def _row(path: Path, line: int, cells: Cells) -> GoldRow:
    fields = {_column(key): _encodable(value) for key, value in cells if value != ""}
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
        raise InputError(f"{path}, line {line}: {field}{first['msg'].removeprefix('Value error, ')}.") from error


def _column(name: str) -> str:
    return re.sub(r"[ -]", "_", name.strip().lower())


def _encodable(value: Any) -> Any:
    return value.encode(errors="replace").decode() if isinstance(value, str) else value
