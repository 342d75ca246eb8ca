"""The trials that a plane holds."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq

from autopilot.ingest.forget import SET_ASIDE
from autopilot.ingest.pipeline import relabel
from autopilot.plane.location import table_files

_COLUMNS = ["run_id", "experiment_id", "variant", "trial", "cost_usd", "tags"]


def set_aside(plane: Path, rows: Sequence[dict[str, Any]], key_tag: str) -> None:
    """Move trials to an experiment of their own, where each version of an agent is a variant."""
    facts = {
        f"local:{row['run_id']}": {
            "experiment": row["experiment_id"] + SET_ASIDE,
            "variant": f"{row['variant']}@{row['tags'].get(key_tag, 'unknown')[:8]}",
        }
        for row in rows
    }
    if facts:
        relabel(plane, facts)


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
