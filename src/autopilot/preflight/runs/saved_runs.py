"""A copy of one run, as the files of a plane that holds nothing else."""

import io
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from autopilot.plane.location import TABLES, table_files
from autopilot.preflight.runs.plane_runs import PlaneRun

# They say who ran it and where the log lay, which no check reads.
_PRIVATE = ("origin", "person")


def saved(plane: Path, run: PlaneRun) -> dict[str, bytes]:
    return {name: _parquet(rows) for table in TABLES for name, rows in _rows(plane, table, run).items()}


def saved_without_work(plane: Path, run: PlaneRun) -> dict[str, bytes]:
    """The run with no call, no reply and a failing verdict."""
    files = {}
    for name, rows in _rows(plane, "runs", run).items():
        failed = _without(rows, ("final_text", "reward", "verify_passed"))
        files[name] = _parquet(failed.append_column("verify_passed", pa.repeat(False, len(rows))))
    return files


def _rows(plane: Path, table: str, run: PlaneRun) -> dict[str, pa.Table]:
    found: dict[str, pa.Table] = {}
    for path in table_files(plane, table):
        file = pq.ParquetFile(path)
        keys = file.read(columns=["run_id", "source"])
        is_wanted = pc.and_(
            pc.equal(keys["run_id"].cast(pa.string()), run.id), pc.equal(keys["source"].cast(pa.string()), run.source)
        )
        if pc.any(is_wanted).as_py():
            rows = _without(file.read().filter(is_wanted), _PRIVATE)
            found[f"{table}/{path.parent.name}/part-{len(found)}.parquet"] = rows
    return found


def _without(rows: pa.Table, columns: tuple[str, ...]) -> pa.Table:
    return rows.select([name for name in rows.column_names if name not in columns])


def _parquet(rows: pa.Table) -> bytes:
    buffer = io.BytesIO()
    pq.write_table(rows, buffer, compression="zstd")
    return buffer.getvalue()
