"""The body of the dbt Python models that make facts, on either engine."""

from collections.abc import Iterator
from typing import Any

import pyarrow as pa

from autopilot.facts.batches import CALLS_A_CHUNK, SCHEMA, fact_batches, whole_runs
from autopilot.facts.workers import in_parallel

_ORDER = ("run_id", "source", "idx")


def facts(calls: Any) -> Any:
    """`calls` is a relation of DuckDB's or a data frame of Spark's, with the columns of `rows.Call`."""
    if hasattr(calls, "mapInArrow"):
        from pyspark.sql.pandas.types import from_arrow_schema

        by_run = calls.repartition(*_ORDER[:2]).sortWithinPartitions(*_ORDER)
        return by_run.mapInArrow(_on_an_executor, from_arrow_schema(SCHEMA))
    batches = calls.order(", ".join(_ORDER)).to_arrow_reader(CALLS_A_CHUNK)
    return pa.RecordBatchReader.from_batches(SCHEMA, in_parallel(whole_runs(batches)))


def _on_an_executor(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    for chunk in whole_runs(batches):
        yield from fact_batches(chunk)
