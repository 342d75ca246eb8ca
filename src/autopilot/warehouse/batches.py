"""Splits a build's runs into batches that fit in memory, so that a larger plane takes longer and no more room."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from duckdb import DuckDBPyConnection as Connection

from autopilot.warehouse.program import literal, relation
from autopilot.warehouse.runner import plan_for, table
from autopilot.warehouse.views import read_folder

# A batch holds about so many of the plane's rows, or so many bytes of its files. That takes half a gigabyte.
ROWS, BYTES = 100_000, 40 << 20

# A run's size is its share of each file that holds it. The batches are made even, and split no run.
_SPLIT = """
    with shares as (
        select *, size * row_count / sum(row_count) over (partition by path) as bytes from {files}
    ),
    runs as (
        select run_id, source, max(path) as path, coalesce(sum(row_count), 0) as row_count,
            coalesce(sum(greatest(row_count / {rows}, bytes / {bytes})), 0) as part
        from {changed} left join shares using (run_id, source)
        group by all
    ),
    placed as (
        select *, sum(part) over (order by path, run_id, source) - part as start, sum(part) over () as total from runs
    )
    select run_id, source, row_count,
        dense_rank() over (order by floor((start + part / 2) * round(total) / (total + 1e-9))) as batch
    from placed
"""
_WITH_BATCH = "select staged.*, batch from ({}\n) as staged join batches using (run_id, source)"


def batches(connection: Connection, staged: Mapping[str, str], spare: Path) -> Iterator[tuple[int, int]]:
    """Makes `changed_runs` and the `staged` models hold each batch in turn. Gives its number, from 1, and the last."""
    files, changed = relation("run_files"), relation("changed_runs")
    table(connection, "batches", _SPLIT.format(files=files, changed=changed, rows=ROWS, bytes=BYTES))
    sizes = connection.execute("select sum(row_count) from batches group by batch order by batch").fetchall() or [(0,)]
    connection.execute(f"drop view {changed}")
    rows = {name: _WITH_BATCH.format(sql) for name, sql in staged.items()}
    if len(sizes) > 1:  # the plane is read once, however its runs are spread over its files
        spare.mkdir(exist_ok=True)
        connection.execute("set partitioned_write_flush_threshold = 30000")
        for name, sql in rows.items():
            options = "format parquet, partition_by batch, write_partition_columns, compression lz4"
            connection.execute(f"copy ({sql}) to {literal(spare / name)} ({options})")
    for number, (size,) in enumerate(sizes, 1):
        plan_for(connection, size)
        table(connection, "changed_runs", f"select run_id, source from batches where batch = {number}")
        for name, sql in rows.items():
            if len(sizes) > 1:
                folder = spare / name / f"batch={number}"
                sql = f"from {read_folder(folder)}" if folder.is_dir() else f"{sql} where false"
            table(connection, name, f"select * exclude batch from ({sql})")
        yield number, len(sizes)
    for name in [*rows, "changed_runs"]:
        connection.execute(f"drop table {relation(name)}")
