"""The queries behind the names that a connection offers."""

import glob
from pathlib import Path

from autopilot.plane.location import table_files
from autopilot.warehouse.store import Commit, Warehouse


def literal(text: str | Path) -> str:
    return "'" + str(text).replace("'", "''") + "'"


def model_queries(warehouse: Warehouse, commit: Commit) -> dict[str, str]:
    """As `current_rows` in macros/warehouse/state.sql: a run's rows come from the newest segment that covers it."""

    def read(build_id: str, model: str) -> str:
        files = glob.escape(str(warehouse.folder(build_id, model))) + "/*.parquet"
        return f"read_parquet({literal(files)}, hive_partitioning = false)"

    def current(model: str, segment: str, later: list[str]) -> str:
        joins = (
            f" anti join {read(newer, 'changed_runs')} as c{n} using (run_id, source)" for n, newer in enumerate(later)
        )
        return f"select kept.* from {read(segment, model)} as kept" + "".join(joins)

    ids = [segment["id"] for segment in commit["segments"]]
    by_run = {
        model: " union all ".join(current(model, segment, ids[n + 1 :]) for n, segment in enumerate(ids))
        for model in commit["by_run"]
    }
    return by_run | {model: f"from {read(build_id, model)}" for model, build_id in commit["whole"].items()}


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
