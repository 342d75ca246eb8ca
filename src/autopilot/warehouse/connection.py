"""Connections to a warehouse. Each is a DuckDB in memory with views of Parquet files, so none locks anybody out."""

import os
import re
import sys
import weakref
from functools import cache
from pathlib import Path

import duckdb

from autopilot.forgetting import finish_forget
from autopilot.plane.first_logs import what_to_ingest
from autopilot.plane.location import ALL_TABLES, table_files
from autopilot.warehouse.freshness import fresh_commit
from autopilot.warehouse.program import compiled, gold_queries
from autopilot.warehouse.project import PROJECT, Project
from autopilot.warehouse.rules import warn_of_rules
from autopilot.warehouse.store import Warehouse
from autopilot.warehouse.views import model_queries, raw_query

_LISTS_TABLES = re.compile(r"\b(show|pragma\w*|information_schema|duckdb_\w+|sqlite_master|query\w*)\b", re.IGNORECASE)


def open_fresh(plane: Path, for_sql: str | None = None, *, with_marks: bool = True) -> duckdb.DuckDBPyConnection:
    """Build if the warehouse is stale, and connect. With `for_sql`, only the views that it names are made.

    A caller that reads nothing which follows from marks can spare the build that each new mark would cause.
    """
    finish_forget(plane)
    warehouse, project = Warehouse(plane), Project.named()
    commit = fresh_commit(warehouse, project, with_marks=with_marks) if plane.is_dir() else None
    while commit is None or (held := warehouse.hold(commit)) is None:
        from autopilot.warehouse.build import build

        commit = build(plane, only_if_stale=True)

    warn_of_rules(warehouse, commit)
    if for_sql is not None and not table_files(plane, "runs"):
        print(f"note: the plane is empty. {what_to_ingest(plane)}", file=sys.stderr)
    connection = duckdb.connect(config={"autoinstall_known_extensions": False, "temp_directory": ""})
    weakref.finalize(connection, os.close, held)
    program = compiled(project)
    queries = model_queries(warehouse, commit, program) | gold_queries(project, program)
    names = {*queries, *ALL_TABLES}
    if for_sql is not None and not _LISTS_TABLES.search(for_sql):
        words = set(re.findall(r"\w+", for_sql.lower()))
        names = {name for name in names if words.issuperset(re.findall(r"\w+", name.lower()))}
    for name in names:
        query = queries.get(name) or raw_query(plane, name, _source_columns()[name])
        connection.execute(f'create view "{name}" with (defer_binding) as {query}')
    return connection


@cache
def _source_columns() -> dict[str, dict[str, str]]:
    import yaml

    (source,) = yaml.load((PROJECT / "models/staging/sources.yml").read_bytes(), yaml.CSafeLoader)["sources"]
    return {
        table["name"]: {column["name"]: column["data_type"] for column in table["columns"]}
        for table in source["tables"]
    }
