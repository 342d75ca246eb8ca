"""Runs a build's compiled SQL in bare DuckDB. It gives the rows that dbt gives, without the seconds that dbt takes."""

import glob
import re
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from functools import partial
from graphlib import TopologicalSorter
from types import SimpleNamespace
from typing import Any

import duckdb

from autopilot.text import one_line
from autopilot.warehouse.dbt_copy import failure
from autopilot.warehouse.program import Program, Step, bound, literal, relation
from autopilot.warehouse.project import Project
from autopilot.warehouse.session import Build, write_folder
from autopilot.warehouse.views import every_run, read_folder

# As `read_plane_files` writes it: the files of a plane's table among those that a model lists. A variable belongs to
# one cursor, and a view is read by many, so the list itself takes its place.
_FILE_LIST = re.compile(r"getvariable\('(\w+)/(\w+)'\)")
_NO_RUN_FILES = "select null::varchar as run_id where false"
# A small build's time goes into planning, which takes one core a query. More at once would cost a large build memory.
_AT_ONCE = 2


def replay(build: Build) -> None:
    program, plan = build.program, build.plan()
    # In a restatement, the models that did not change give every run's stored rows.
    given = {name: plan["kept"][name] for name in plan["given"]}
    kept = every_run(program, plan["kept"])
    with build.connect() as connection:
        last_run_files = f"from {plan['last_run_files']}" if plan["last_run_files"] else _NO_RUN_FILES
        for name, rows in (given | {"last_run_files": last_run_files}).items():
            view(connection, name, rows)
        in_order(connection, build.project, program, build.unwritten(), set(given), partial(_run, build, kept))


def in_order(
    connection: duckdb.DuckDBPyConnection,
    project: Project,
    program: Program,
    wanted: list[str],
    given: set[str],
    run: Callable[[str, duckdb.DuckDBPyConnection], None],
) -> None:
    """Runs the wanted models and those that they need, each on a cursor of its own once its parents are there.

    Models that run together share one memory limit. Once that is too little, they run one at a time.
    """
    to_run = _ancestry(program, wanted, given)
    order = TopologicalSorter({name: set(program[name]["parents"]) - given for name in to_run})
    order.prepare()
    urgency = _urgency(program, to_run)
    unfinished = {name: _tables_read(program, name).intersection(to_run) for name in to_run}
    running: dict[Future[None], tuple[str, duckdb.DuckDBPyConnection, bool]] = {}
    ready: list[str] = []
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
                        cause = one_line(str(error).split("\n\nLINE ")[0], 400)
                        raise failure(project.explained(f"{program[name]['path']}: {cause}")) from error
                    done.result()
                    order.done(name)
                    for table in unfinished.pop(name).difference(*unfinished.values()):
                        connection.execute(f"drop table {relation(table)}")
        finally:
            for _, cursor, _ in running.values():
                cursor.interrupt()


def _run(build: Build, kept: dict[str, str], name: str, cursor: duckdb.DuckDBPyConnection) -> None:
    step, plane = build.program[name], glob.escape(str(build.warehouse.plane))

    def files(listed: re.Match[str]) -> str:
        found = cursor.execute(f"select path from {relation(listed[1])} where path like '{listed[2]}/%'").fetchall()
        return f"[{', '.join(literal(f'{plane}/{glob.escape(path)}') for (path,) in sorted(found))}]::varchar[]"

    cursor.execute(f"set variable plane_glob = {literal(plane)}")
    if step["path"].endswith(".py"):
        sql = python_query(name, step, cursor, _cursor(cursor, plane))
    else:
        sql = _FILE_LIST.sub(files, bound(step, kept) if step["keep"] == "whole" else step["sql"])
    match step["keep"]:
        case "scratch":
            cursor.execute(f"create table {relation(name)} as {sql}")
        case "by_run" | "whole":
            write_folder(cursor, sql, build.folder(name))
            view(cursor, name, f"from {read_folder(build.folder(name))}")
        case _:
            view(cursor, name, sql)


def _cursor(connection: duckdb.DuckDBPyConnection, plane: str) -> duckdb.DuckDBPyConnection:
    return connection.cursor().execute(f"set variable plane_glob = {literal(plane)}")


def python_query(name: str, step: Step, cursor: duckdb.DuckDBPyConnection, session: duckdb.DuckDBPyConnection) -> str:
    """Runs a Python model of the project's in `session`, with as much of dbt as it uses. `cursor` can read its rows."""
    module: dict[str, Any] = {}
    exec(compile(step["sql"], step["path"], "exec"), module)
    dbt = SimpleNamespace(ref=lambda *names: session.sql(f"from {relation(names[-1])}"))
    cursor.register(f"rows_of_{name}", module["model"](dbt, session))
    return f"from rows_of_{name}"


def view(connection: duckdb.DuckDBPyConnection, name: str, sql: str) -> None:
    connection.execute(f"create view {relation(name)} with (defer_binding) as {sql}")


def _ancestry(program: Program, wanted: list[str], given: set[str]) -> list[str]:
    needed = set(wanted)
    for name in reversed(program):
        if name in needed:
            needed |= set(program[name]["parents"]) - given
    return [name for name in program if name in needed]


def _urgency(program: Program, names: list[str]) -> dict[str, int]:
    """The length of the longest chain of SQL that starts with each model, and so roughly the wait that it holds up."""
    after = dict.fromkeys(program, 0)
    for name in reversed(names):
        after[name] += len(program[name]["sql"])
        after |= {parent: max(after[parent], after[name]) for parent in program[name]["parents"]}
    return after


def _tables_read(program: Program, name: str) -> set[str]:
    """The scratch tables that a model reads, through any views."""
    parents = {parent: program[parent]["keep"] for parent in program[name]["parents"]}
    through_views = (_tables_read(program, parent) for parent, keep in parents.items() if keep in ("view", "served"))
    return {parent for parent, keep in parents.items() if keep == "scratch"}.union(*through_views)
