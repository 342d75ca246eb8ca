"""Arrow batches of calls in, and Arrow batches of facts out."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

import pyarrow as pa
from msgspec.structs import astuple

from autopilot.facts.rows import Call, Code, Command, Edit, FileAction, Fixed
from autopilot.facts.run import facts_of

CALLS_A_CHUNK = 2_000
_KINDS: dict[str, Any] = {"command": Command, "file": FileAction, "edit": Edit, "code": Code, "case": Fixed}
_TYPES = {
    int: pa.int64(),
    float: pa.float64(),
    bool: pa.bool_(),
    tuple[str, ...]: pa.list_(pa.string()),
    tuple[tuple[str, str], ...]: pa.list_(pa.struct({"operator": pa.string(), "target": pa.string()})),
}
# One table holds every kind of fact, as a dbt model makes only one. A column is null for a kind that lacks it.
SCHEMA = pa.schema(
    dict.fromkeys(("fact", "run_id", "source"), pa.string())
    | {name: _TYPES.get(type_, pa.string()) for kind in _KINDS.values() for name, type_ in kind.__annotations__.items()}
)


def whole_runs(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.Table]:
    """Chunks that split no run. The calls come run by run, and each run's first has `idx` 0."""
    held: list[pa.RecordBatch] = []
    size = 0
    for batch in batches:
        start = 0
        for at in _starts(batch):
            if size + at - start >= CALLS_A_CHUNK:
                yield pa.Table.from_batches([*held, batch[start:at]])
                held, size, start = [], 0, at
        held.append(batch[start:])
        size += batch.num_rows - start
    if size:
        yield pa.Table.from_batches(held)


def fact_batches(chunk: pa.Table) -> Iterator[pa.RecordBatch]:
    calls = list(map(Call, *(_values(chunk, name) for name in Call.__struct_fields__)))
    starts = _starts(chunk)
    runs = [facts_of(calls[start:end]) for start, end in pairwise([*starts, len(calls)])]
    for (fact, kind), parts in zip(_KINDS.items(), zip(*map(astuple, runs), strict=True), strict=True):
        if rows := [astuple(row) for part in parts for row in part]:
            owners = [(calls[start], len(part)) for start, part in zip(starts, parts, strict=True)]
            columns = {
                name: pa.concat_arrays([pa.repeat(getattr(call, name), count) for call, count in owners])
                for name in ("run_id", "source")
            }
            columns["fact"] = pa.repeat(fact, len(rows))
            for name, values in zip(kind.__struct_fields__, zip(*rows, strict=True), strict=True):
                columns[name] = pa.array(values, SCHEMA.field(name).type)
            arrays = [columns.get(field.name) or pa.nulls(len(rows), field.type) for field in SCHEMA]
            yield pa.RecordBatch.from_arrays(arrays, schema=SCHEMA)


def _starts(calls: pa.RecordBatch | pa.Table) -> list[int]:
    return [at for at, idx in enumerate(calls["idx"].to_pylist()) if idx == 0]


def _values(chunk: pa.Table, name: str) -> list[Any]:
    column = chunk[name] if name in chunk.column_names else None
    if column is None or column.null_count == len(column):
        return [None] * chunk.num_rows
    # By way of NumPy it is several times quicker.
    return list(column.to_pylist() if name == "files" else column.to_numpy(zero_copy_only=False).tolist())
