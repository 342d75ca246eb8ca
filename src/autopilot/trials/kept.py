"""Keeps finished trials: each in a file as soon as it ends, and then all of them in the plane, with one ingest."""

from pathlib import Path
from typing import Any

import pyarrow.parquet as pq

from autopilot.ingest.model import Run
from autopilot.ingest.pipeline import store_parts
from autopilot.ingest.storing.parts import pack, repack, unpack
from autopilot.plane.location import table_files

_WAITING = "_ingest/trials-v1"  # the number is the version of the files' format
_COLUMNS = ["run_id", "experiment_id", "variant", "trial", "cost_usd", "tags"]


def keep(run: Run, plane: Path) -> None:
    (plane / _WAITING).mkdir(parents=True, exist_ok=True)
    staged = plane / _WAITING / f"{run.run_id[-12:]}.tmp"
    staged.write_bytes(repack(run))
    staged.replace(staged.with_suffix(".run"))


def store_kept(plane: Path) -> None:
    if files := sorted((plane / _WAITING).glob("*.run")):
        store_parts([pack(unpack(file.read_bytes())) for file in files], plane)
    for file in files:
        file.unlink(missing_ok=True)


def stored(plane: Path, experiment: str, variant: str) -> list[dict[str, Any]]:
    """The rows of a variant's runs, with `tags` as a mapping. It reads the plane's files, and so needs no build."""
    rows = []
    for path in table_files(plane, "runs"):
        with pq.ParquetFile(path) as file:
            if set(_COLUMNS) <= set(file.schema_arrow.names):
                rows += [
                    row | {"tags": {tag["key"]: tag["value"] for tag in row["tags"] or ()}}
                    for batch in file.iter_batches(columns=_COLUMNS)
                    if experiment in batch["experiment_id"].unique().to_pylist()
                    for row in batch.to_pylist()
                    if (row["experiment_id"], row["variant"]) == (experiment, variant)
                ]
    return rows
