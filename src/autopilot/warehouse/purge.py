"""Removes runs from everything that was built from a plane."""

import shutil
from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from autopilot.warehouse.project import our_models
from autopilot.warehouse.session import building
from autopilot.warehouse.store import Warehouse

_KEY = ["run_id", "source"]
_QUOTING_OTHERS = ("peer_signs", "suspicion_signs")


def purge(plane: Path, runs: Sequence[tuple[str, str]]) -> None:
    """Rewrite each table file that holds one of the `(run_id, source)`, replaced rows and older commits included.

    A team's SQL may have put a run's text in any row, so all that it wrote goes, as do the signs that compare runs.
    The next build writes them anew.
    """
    warehouse = Warehouse(plane)
    if not runs or not warehouse.root.exists():
        return
    keys = pa.array([f"{source}\0{run_id}" for run_id, source in runs])

    ours = our_models()
    our_findings = pa.array([name.removeprefix("finding_") for name in ours if name.startswith("finding_")])

    def is_purged(model: str, rows: pa.Table | pa.RecordBatch) -> pa.Array:
        if model not in ours or model in _QUOTING_OTHERS:
            return pa.repeat(True, rows.num_rows)
        if not {*_KEY} <= {*rows.schema.names}:
            return pa.repeat(False, rows.num_rows)
        of_runs = pc.is_in(pc.binary_join_element_wise(rows["source"], rows["run_id"], "\0"), keys)
        if "finding" not in rows.schema.names:
            return of_runs
        return pc.or_(of_runs, pc.invert(pc.is_in(rows["finding"], our_findings)))

    with building(warehouse):
        shutil.rmtree(warehouse.root / "spark", ignore_errors=True)  # what plain dbt on Spark left holds runs too
        for path in list(warehouse.tables.glob("*/*.parquet")):
            model = path.parent.name.rpartition(".")[2]
            with pq.ParquetFile(path) as file:
                if not pc.any(is_purged(model, file.read([*_KEY, "finding"]))).as_py():
                    continue
                staged = path.with_suffix(".tmp")
                with pq.ParquetWriter(staged, file.schema_arrow, compression="zstd") as writer:
                    for rows in file.iter_batches():
                        writer.write_batch(rows.filter(pc.invert(is_purged(model, rows))))
            staged.replace(path)
            path.with_name(f".{path.name}.crc").unlink(missing_ok=True)  # Spark's checksum of the old file
