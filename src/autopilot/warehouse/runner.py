"""Runs compiled models on a DuckDB connection, parents first."""

from collections.abc import Callable, Collection
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from graphlib import TopologicalSorter
from types import SimpleNamespace
from typing import Any

import duckdb
from duckdb import DuckDBPyConnection as Connection

from autopilot.text import one_line
from autopilot.warehouse.dbt_copy import failure
from autopilot.warehouse.program import VIEWS, Program, Step, relation
from autopilot.warehouse.project import Project

# A small build's time goes into planning, which takes one core a query. More at once would cost a large build memory.
_AT_ONCE = 2
# On few rows, only these parts of the optimiser save more than they take.
_FEW_ROWS = 5_000
_WORTH_IT = """
    filter_pushdown unused_columns deliminator empty_result_pullup join_order build_side_probe_side cte_inlining
"""


def in_order(
    connection: Connection,
    project: Project,
    program: Program,
    wanted: Collection[str],
    given: Collection[str],
    run: Callable[[str, Connection], bool],
) -> None:
    """Runs the wanted models and those that they need, each on a cursor of its own once its parents are there.

    `run` returns whether it made a table that may be dropped after its last use. Models that run together share one
    memory limit. Once that is too little, they run one at a time.
    """
    to_run = ancestry(program, wanted, given)
    order = TopologicalSorter({name: set(program[name]["parents"]).difference(given) for name in to_run})
    order.prepare()
    urgency = _urgency(program, to_run)
    unfinished = {name: _read_by(program, name) for name in to_run}
    running: dict[Future[bool], tuple[str, Connection, bool]] = {}
    ready: list[str] = []
    tables: set[str] = set()
    at_once = _AT_ONCE
    connection.execute("set global timezone = 'UTC'")
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        try:
            while order.is_active():
                ready = sorted([*ready, *order.get_ready()], key=urgency.__getitem__)
                while ready and len(running) < at_once:
                    name, cursor = ready.pop(), connection.cursor()
                    running[pool.submit(run, name, cursor)] = name, cursor, at_once == 1
                for done in wait(running, return_when=FIRST_COMPLETED).done:
                    name, _, was_alone = running.pop(done)
                    if isinstance(error := done.exception(), duckdb.OutOfMemoryException) and not was_alone:
                        ready, at_once = [*ready, name], 1
                        continue
                    if isinstance(error, duckdb.Error):
                        raise failed(project, program[name], error) from error
                    tables |= {name} if done.result() else set()
                    order.done(name)
                    del unfinished[name]
                    for table in tables.difference(*unfinished.values()):
                        tables.remove(table)
                        connection.execute(f"drop table {relation(table)}")
        finally:
            for _, cursor, _ in running.values():
                cursor.interrupt()


def failed(project: Project, step: Step, error: duckdb.Error) -> Exception:
    cause = one_line(str(error).split("\n\nLINE ")[0], 400)
    return failure(project.explained(f"{step['path']}: {cause}"))


def plan_for(connection: Connection, rows: int) -> None:
    """Spends on planning what so many rows are worth."""
    if rows > _FEW_ROWS:
        connection.execute("reset threads; reset disabled_optimizers")
        return
    known = {name for (name,) in connection.execute("select name from duckdb_optimizers()").fetchall()}
    spared = ",".join(sorted(known.difference(_WORTH_IT.split())))
    connection.execute(f"set threads = 1; set disabled_optimizers = '{spared}'")


def python_query(name: str, step: Step, cursor: Connection, session: Connection) -> str:
    """Runs a Python model of the project's in `session`, with as much of dbt as it uses. `cursor` can read its rows."""
    module: dict[str, Any] = {}
    exec(compile(step["sql"], step["path"], "exec"), module)
    dbt = SimpleNamespace(ref=lambda *names: session.sql(f"from {relation(names[-1])}"))
    cursor.register(f"rows_of_{name}", module["model"](dbt, session))
    return f"from rows_of_{name}"


def view(connection: Connection, name: str, sql: str) -> None:
    connection.execute(f"create or replace view {relation(name)} with (defer_binding) as {sql}")


def table(connection: Connection, name: str, sql: str) -> int:
    """Returns its number of rows."""
    return int(connection.execute(f"create or replace table {relation(name)} as {sql}").fetchall()[0][0])


def ancestry(program: Program, wanted: Collection[str], given: Collection[str]) -> list[str]:
    needed = set(wanted)
    for name in reversed(program):
        if name in needed:
            needed |= set(program[name]["parents"]).difference(given)
    return [name for name in program if name in needed]


def _urgency(program: Program, names: list[str]) -> dict[str, int]:
    """The length of the longest chain of SQL that starts with each model, and so roughly the wait that it holds up."""
    after = dict.fromkeys(program, 0)
    for name in reversed(names):
        after[name] += len(program[name]["sql"])
        after |= {parent: max(after[parent], after[name]) for parent in program[name]["parents"]}
    return after


def _read_by(program: Program, name: str) -> set[str]:
    """A model's parents, and what it reads through those that are views."""
    parents = program[name]["parents"]
    return set(parents).union(*(_read_by(program, each) for each in parents if program[each]["keep"] in VIEWS))
