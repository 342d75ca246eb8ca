"""Runs the models over tables that are in no plane. Nothing is written, and no run is held against another."""

from collections.abc import Sequence
from pathlib import Path

import duckdb
import pyarrow as pa

from autopilot.plane.location import MARKS
from autopilot.plane.rules import rule_files
from autopilot.plane.schema import SCHEMAS
from autopilot.warehouse.program import compiled, relation
from autopilot.warehouse.project import Project
from autopilot.warehouse.replay import in_order, python_query, view

# These take longer to plan than they save on tables that fit in memory.
_SPARED = "compressed_materialization,common_subplan,statistics_propagation"
_NO_FINDINGS = "select '' as run_id, '' as source, 0 as idx, '' as evidence, '' as severity where false"


def evaluated(
    tables: dict[str, pa.Table], wanted: Sequence[str], rules_of: Path, *, only_flags: bool = False
) -> duckdb.DuckDBPyConnection:
    """A connection that has the wanted models. With `only_flags`, a finding that cannot flag is not looked for."""
    project = Project.named()
    program = compiled(project)
    connection = duckdb.connect(
        config={
            "autoinstall_known_extensions": False,
            "disabled_optimizers": _SPARED,
            "preserve_insertion_order": False,
            "temp_directory": "",
        }
    )
    given = {"stg_rule_files", "changed_runs"}
    for name, rows in (tables | {MARKS: SCHEMAS[MARKS].empty_table()}).items():
        connection.register("given", rows)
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
