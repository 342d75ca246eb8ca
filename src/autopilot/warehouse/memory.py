"""Runs the models over some runs that are held in memory: a batch of a build, or runs that are in no plane."""

from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

import duckdb
from duckdb import DuckDBPyConnection as Connection

from autopilot.plane.rules import rule_files
from autopilot.warehouse.program import VIEWS, Program, bound, compiled, relation
from autopilot.warehouse.project import Project
from autopilot.warehouse.runner import in_order, plan_for, python_query, table, view

Rows = Mapping[str, Sequence[dict[str, Any]]]  # by the plane's tables

# To read a table of enormous texts pins them all in memory, where a file is read a piece at a time.
_IS_CROWDED = """
    select 3 * sum(memory_usage_bytes + temporary_storage_bytes)
        > parse_formatted_bytes(current_setting('memory_limit'))
    from duckdb_memory() where tag in ('IN_MEMORY_TABLE', 'OVERFLOW_STRINGS')
"""
_NO_FINDINGS = "select '' as run_id, '' as source, 0 as idx, '' as evidence, '' as severity where false"


def as_tables(
    connection: Connection,
    project: Project,
    program: Program,
    wanted: Collection[str],
    given: Collection[str],
    save: Callable[[str, Connection], str] | None = None,
) -> None:
    """With `save`, no table is left. It stores each wanted model, and returns a query of the stored rows."""
    empty: dict[str, str] = {}  # told that a parent has no rows, DuckDB plans nothing that needs them

    views: list[str] = []

    def run(name: str, cursor: Connection) -> bool:
        step = program[name]
        sql = python_query(name, step, cursor, cursor.cursor()) if step["path"].endswith(".py") else bound(step, empty)
        if step["keep"] in VIEWS:
            view(cursor, name, sql)
            return False
        if not (rows := table(cursor, name, sql)):
            empty[name] = f"from {relation(name)} where false"
        stored = save(name, cursor) if save and name in wanted else None
        if stored and rows and cursor.execute(_IS_CROWDED).fetchall()[0][0]:
            cursor.execute(f"drop table {relation(name)}")
            view(cursor, name, stored)
            views.append(name)
            cursor.execute("reset disabled_optimizers")  # the rows may be few, but they are not small
            return False
        return bool(save) or step["keep"] == "scratch"

    in_order(connection, project, program, wanted, given, run)
    for name in views:
        connection.execute(f"drop view {relation(name)}")


def evaluated(parts: Sequence[Rows], wanted: Sequence[str], rules_of: Path, *, only_flags: bool = False) -> Connection:
    """A connection that has the wanted models. Nothing is written, and no run is held against another.

    With `only_flags`, a finding that cannot flag is not looked for.
    """
    from autopilot.plane.schema import SCHEMAS, table_of

    project = Project.named()
    program = compiled(project)
    program["peer_signs"]["sql"] += "\nlimit 0"
    connection = duckdb.connect(
        config={"autoinstall_known_extensions": False, "preserve_insertion_order": False, "temp_directory": ""}
    )
    plan_for(connection, sum(len(part["spans"]) for part in parts))
    given = {"stg_rule_files", "changed_runs"}
    for name in SCHEMAS:
        connection.register("given", table_of(name, [row for part in parts for row in part.get(name, ())]))
        place = "0::ubigint as file_key, row_number() over () as file_row"
        table(connection, f"stg_{name}", f"select *, {place} from given")
        given.add(f"stg_{name}")
    table(connection, "changed_runs", "select distinct run_id, source from stg_runs")
    connection.execute("create table stg_rule_files (filename varchar, content blob)")
    for path in rule_files(rules_of):
        connection.execute("insert into stg_rule_files values (?, ?)", [str(path), path.read_bytes()])
    for name, step in program.items():
        if only_flags and name.startswith("finding_") and not step["is_integrity"]:
            view(connection, name, _NO_FINDINGS)
            given.add(name)
    as_tables(connection, project, program, wanted, given)
    return connection
