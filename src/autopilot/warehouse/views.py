"""The queries behind the names that a connection offers."""

import glob
from collections.abc import Sequence
from pathlib import Path

from autopilot.plane.location import table_files
from autopilot.warehouse.program import Program, bound, literal
from autopilot.warehouse.store import Commit, Segment, Warehouse


def read_folder(folder: Path, engine: str = "duckdb", files: str = "*") -> str:
    """A folder of Parquet files, as it stands after `from`."""
    if engine == "spark":
        escaped = "".join("\\" * (letter in "[]*?{}") + letter for letter in str(folder))
        return f"parquet.`{escaped.replace('`', '``')}`"
    return f"read_parquet({literal(glob.escape(str(folder)) + f'/{files}.parquet')}, hive_partitioning = false)"


def kept_rows(warehouse: Warehouse, segments: Sequence[Segment], engine: str = "duckdb") -> dict[str, str]:
    """Each by_run model's rows in some segments: a run's come from the newest segment that covers the run."""

    def read(segment: Segment, model: str) -> str:
        return read_folder(warehouse.folder(segment["tables"][model], model), engine)

    def visible(model: str, number: int) -> str:
        hidden = (
            f" and not exists (select 1 from {read(later, 'changed_runs')} as changed"
            " where changed.run_id = kept.run_id and changed.source = kept.source)"
            for later in segments[number + 1 :]
        )
        return f"select * from {read(segments[number], model)} as kept where true" + "".join(hidden)

    return {
        model: " union all ".join(visible(model, n) for n, segment in enumerate(segments) if model in segment["tables"])
        for model in segments[-1]["tables"]
    }


def every_run(program: Program, kept: dict[str, str]) -> dict[str, str]:
    """The by_run models, and those that are served from them."""
    queries = dict(kept)
    for name, step in program.items():
        if step["keep"] == "served":
            queries[name] = bound(step, queries)
    return queries


def model_queries(warehouse: Warehouse, commit: Commit, program: Program) -> dict[str, str]:
    """Every model that is stored, less the build's own bookkeeping."""
    queries = every_run(program, kept_rows(warehouse, commit["segments"]))
    queries |= {name: f"from {read_folder(warehouse.folder(commit['id'], name))}" for name in commit["whole"]}
    return {
        name: queries[name]
        for name, step in program.items()
        if name in queries and not step["path"].startswith("models/incremental/")
    }


def raw_query(plane: Path, table: str, columns: dict[str, str]) -> str:
    """Every stored row of a table, with `dt`. A column that no file has is null."""
    shape = ", ".join(f"null::{kind} as {name}" for name, kind in (columns | {"dt": "varchar"}).items())
    query = f"select {shape} where false"
    if table_files(plane, table):
        files = literal(glob.escape(str(plane / table)) + "/dt=*/[!._]*.parquet")
        query += f"""
            union all by name
            select columns(lambda name: name not in ('plane_filename', 'dt')),
                split_part(plane_filename, '/', -2)[4:] as dt
            from read_parquet({files}, union_by_name = true, hive_partitioning = false, filename = 'plane_filename')"""
    return query
