"""Removes runs from everything that was built from a plane."""

from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from autopilot.warehouse.session import building
from autopilot.warehouse.store import Warehouse

_KEY = ["run_id", "source"]


def purge(plane: Path, runs: Sequence[tuple[str, str]]) -> None:
    """Rewrite each table file that holds one of the `(run_id, source)`, replaced rows and older commits included."""
    warehouse = Warehouse(plane)
    if not runs or not warehouse.root.exists():
        return
    keys = pa.array([f"{source}\0{run_id}" for run_id, source in runs])

    def is_purged(rows: pa.Table | pa.RecordBatch) -> pa.Array:
        return pc.is_in(pc.binary_join_element_wise(rows["source"], rows["run_id"], "\0"), keys)

    with building(warehouse):
        for path in list(warehouse.tables.glob("*/*.parquet")):
            with pq.ParquetFile(path) as file:
                if not {*_KEY} <= {*file.schema_arrow.names} or not pc.any(is_purged(file.read(_KEY))).as_py():
                    continue
                staged = path.with_suffix(".tmp")
                with pq.ParquetWriter(staged, file.schema_arrow, compression="zstd") as writer:
                    for rows in file.iter_batches():
                        writer.write_batch(rows.filter(pc.invert(is_purged(rows))))
            staged.replace(path)
            path.with_name(f".{path.name}.crc").unlink(missing_ok=True)  # Spark's checksum of the old file
