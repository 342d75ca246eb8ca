"""Reads and writes single Parquet files of a plane."""

import os
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from autopilot.errors import InputError
from autopilot.plane.schema import ADDED_COLUMNS_VERSION, FORMAT, MARKS_VERSION, SCHEMAS

_VERSIONS = {"autopilot.columns": ADDED_COLUMNS_VERSION, "autopilot.marks": MARKS_VERSION}
_BATCH = 4096
_BUFFER = 4 << 20
# A dictionary or statistics for long and mostly distinct text would cost time and save nothing.
_PROSE = {
    "tool_input",
    "tool_output",
    "tool_args",
    "attrs",
    "final_text",
    "text",
    "span_id",
    "args_digest",
    "output_digest",
}


def read_rows(path: Path) -> list[dict[str, Any]]:
    with _opened(path) as file:
        return list(file.read(use_threads=False).to_pylist())


def count_runs(path: Path) -> Counter[str]:
    """How many rows a file has of each run, written `<source>:<run_id>`."""
    found: Counter[str] = Counter()
    with _opened(path) as file:
        for batch in file.iter_batches(columns=["run_id", "source"]):
            found.update(_runs(batch))
    return found


def runs_of_experiments(path: Path, experiments: Collection[str]) -> dict[str, str]:
    """Each run in a `runs` file that belongs to one of some experiments, and to which."""
    with _opened(path) as file:
        if "experiment_id" not in file.schema_arrow.names:
            return {}
        table = file.read(columns=["run_id", "source", "experiment_id"])
    pairs = zip(_runs(table), table["experiment_id"].to_pylist(), strict=True)
    return {run: experiment for run, experiment in pairs if experiment in experiments}


def write(target: Path, table: pa.Table, *, after: Path | None = None) -> None:
    """Write a table, after the rows of an existing file with the same columns if one is given."""
    tables = [table]
    if after:
        with _opened(after) as file:
            tables.insert(0, file.read().cast(table.schema))
    _write(target, table.schema, [pa.concat_tables(tables)])


def has_our_columns(path: Path, table: str) -> bool:
    with _opened(path) as file:
        return bool(file.schema_arrow.equals(SCHEMAS[table]))


def copy_without(path: Path, target: Path, runs: Collection[str]) -> None:
    """Copy a file, whoever wrote it and however large, less the rows of some runs."""
    with _opened(path) as file:
        kept = (
            pa.table(batch.filter(pa.array([run not in runs for run in _runs(batch)], pa.bool_())))
            for batch in file.iter_batches(_BATCH * 8)
        )
        _write(target, file.schema_arrow, kept)


def _runs(batch: Any) -> list[str]:
    ids = batch["run_id"].to_pylist()
    sources = batch["source"].to_pylist() if "source" in batch.schema.names else [None] * len(ids)
    return [f"{source or ''}:{run_id}" for source, run_id in zip(sources, ids, strict=True)]


def _write(target: Path, schema: pa.Schema, tables: Iterable[pa.Table]) -> None:
    short = [name for name in schema.names if name not in _PROSE]
    # Each write to a Python file waits for the GIL, and a Parquet file is a hundred small ones.
    with target.open("wb") as out, pa.BufferedOutputStream(pa.PythonFile(out), _BUFFER) as sink:
        with pq.ParquetWriter(sink, schema, compression="zstd", use_dictionary=short, write_statistics=short) as writer:
            for table in tables:
                writer.write_table(table)
        sink.flush()
        out.flush()
        os.fsync(out.fileno())


@contextmanager
def _opened(path: Path) -> Iterator[pq.ParquetFile]:
    # Arrow's threads may let go of a file as the process ends, and a Python file then aborts it.
    with pa.OSFile(str(path)) as stream:
        try:
            file = pq.ParquetFile(stream)
        except pa.ArrowException as error:
            raise InputError(f"{path} is no Parquet file ({error}). Move it out of the plane.") from error
        stamps = {key.decode(): value for key, value in (file.schema_arrow.metadata or {}).items()}
        is_newer = any(int(stamps.get(key, 0)) > int(version) for key, version in _VERSIONS.items())
        if is_newer or stamps.get("flightdeck.schema", FORMAT.encode()) != FORMAT.encode():
            raise InputError(f"{path} is in a newer format than this Autopilot writes. Upgrade Autopilot.")
        if "run_id" not in file.schema_arrow.names:
            raise InputError(f"{path} has no run_id column. Move it out of the plane.")
        yield file
