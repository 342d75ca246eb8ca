"""Runs the models over tables that are in no plane. Nothing is written, and no run is held against another."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import duckdb

from autopilot.plane.rules import rule_files
from autopilot.plane.schema import SCHEMAS, table_of
from autopilot.warehouse.program import compiled, relation
from autopilot.warehouse.project import Project
from autopilot.warehouse.replay import in_order, python_query, view

Rows = Mapping[str, Sequence[dict[str, Any]]]  # by the plane's tables

# On few calls the time goes into planning, and only these parts of the optimiser save more than they take.
_FEW_CALLS = 5_000
_WORTH_IT = "filter_pushdown unused_columns deliminator empty_result_pullup join_order build_side_probe_side"
_NO_FINDINGS = "select '' as run_id, '' as source, 0 as idx, '' as evidence, '' as severity where false"


def evaluated(
    parts: Sequence[Rows], wanted: Sequence[str], rules_of: Path, *, only_flags: bool = False
) -> duckdb.DuckDBPyConnection:
    """A connection that has the wanted models. With `only_flags`, a finding that cannot flag is not looked for."""
    project = Project.named()
    program = compiled(project)
    connection = _connect(sum(len(part["spans"]) for part in parts))
    given = {"stg_rule_files", "changed_runs"}
    for name in SCHEMAS:
        connection.register("given", table_of(name, [row for part in parts for row in part.get(name, ())]))
        place = "0::ubigint as file_key, row_number() over () as file_row"
        connection.execute(f"create table stg_{name} as select *, {place} from given")
        given.add(f"stg_{name}")
    connection.execute("create table changed_runs as select distinct run_id, source from stg_runs")
    connection.execute("create table stg_rule_files (filename varchar, content blob)")
    for path in rule_files(rules_of):
        connection.execute("insert into stg_rule_files values (?, ?)", [str(path), path.read_bytes()])
    for name, step in program.items():
        if only_flags and name.startswith("finding_") and not step["is_integrity"]:
            view(connection, name, _NO_FINDINGS)
            given.add(name)

    def run(name: str, cursor: duckdb.DuckDBPyConnection) -> None:
        step = program[name]
        sql = python_query(name, step, cursor, cursor.cursor()) if step["path"].endswith(".py") else step["sql"]
        if step["keep"] in ("view", "served"):
            view(cursor, name, sql)
        else:
            cursor.execute(f"create table {relation(name)} as {sql}\n{'limit 0' * (name == 'peer_signs')}")

    in_order(connection, project, program, list(wanted), given, run)
    return connection


def _connect(calls: int) -> duckdb.DuckDBPyConnection:
    connection = duckdb.connect(
        config={"autoinstall_known_extensions": False, "preserve_insertion_order": False, "temp_directory": ""}
    )
    if calls <= _FEW_CALLS:
        known = {name for (name,) in connection.execute("select name from duckdb_optimizers()").fetchall()}
        spared = ",".join(sorted(known.difference(_WORTH_IT.split())))
        connection.execute(f"set threads = 1; set disabled_optimizers = '{spared}'")
    return connection
