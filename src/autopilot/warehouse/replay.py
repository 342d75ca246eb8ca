"""Runs a build's compiled SQL in bare DuckDB. It gives the rows that dbt gives, without the seconds that dbt takes."""

import glob
import re
from collections.abc import Collection
from contextlib import suppress
from functools import partial

import duckdb
from duckdb import DuckDBPyConnection as Connection

from autopilot.plane.location import TABLES
from autopilot.progress import Progress, quiet
from autopilot.warehouse.batches import batches
from autopilot.warehouse.memory import as_tables
from autopilot.warehouse.program import FACTS, RULES, VIEWS, bound, literal, relation
from autopilot.warehouse.runner import ancestry, failed, in_order, plan_for, python_query, table, view
from autopilot.warehouse.session import Build, write_folder
from autopilot.warehouse.views import every_run, read_folder

# As `read_plane_files` writes it: the files of a plane's table among those that a model lists. A variable belongs to
# one cursor, and a view is read by many, so the list itself takes its place.
_FILE_LIST = re.compile(r"getvariable\('(\w+)/(\w+)'\)")
_NO_RUN_FILES = "select null::varchar as run_id where false"
_DIFFERING = """
    select run_id, source from (
        select run_id, source, hash(*columns(*))::hugeint as mark from {new}
        union all select run_id, source, -hash(*columns(*))::hugeint from {old}
    ) group by all having sum(mark) <> 0
"""
_STAGED = [f"stg_{name}" for name in TABLES]


def replay(build: Build, progress: Progress = quiet) -> None:
    touched, stored = _touched_runs(build), {}
    if touched is not None:
        build.add_runs()
        stored = {FACTS: build.stored_rows()[FACTS]}  # the runs are the same, so they need no parsing
    with build.connect() as connection:
        done = _begin(build, connection, touched or [])
        if not build.restates:
            done |= _run_files(build, connection, ["changed_runs", "changed_run_files", RULES], done)
            done |= _run_batches(build, connection, done, stored, progress)
        if not build.stale:  # what is left has a few rows for each run
            plan_for(connection, build.runs(connection))
        _run_files(build, connection, build.unwritten(), done, progress if build.stale else quiet)


def _begin(build: Build, connection: Connection, touched: list[tuple[str, str]]) -> set[str]:
    """Returns the models that need no work. In a restatement, those give every run's stored rows."""
    plan = build.plan()
    for name in plan["given"]:
        view(connection, name, plan["kept"][name])
    last_run_files = f"from {plan['last_run_files']}" if plan["last_run_files"] else _NO_RUN_FILES
    if touched:  # a run counts as changed when a file that held it has gone
        listed = "create table touched as select unnest(?) as run_id, unnest(?) as source"
        connection.execute(listed, [*map(list, zip(*touched, strict=True))])
        last_run_files += " union all by name from touched"
    view(connection, "last_run_files", last_run_files)
    return set(plan["given"])


def _touched_runs(build: Build) -> list[tuple[str, str]] | None:
    """The runs to which an edit of some models makes any difference. None if it is quicker to restate every run.

    Each edited model is run on its parents' stored rows. A run for which all of them give what is stored is as it was.
    """
    stored = build.stored_rows()
    if not build.restates or len(build.stale) <= 3 * len(build.edited) or not stored.keys() >= {*build.edited}:
        return None
    # The edited SQL may not fit the stored rows. If it is at fault, the restatement says so.
    with build.connect() as connection, suppress(duckdb.Error):
        _begin(build, connection, [])
        for name, rows in stored.items():
            view(connection, name, rows)
        parents = {parent for name in build.edited for parent in build.program[name]["parents"]}
        for name in ancestry(build.program, parents - stored.keys(), stored):
            _run(build, {}, name, connection, is_trial=True)
        touched: set[tuple[str, str]] = set()
        for name in build.edited:
            new, old = f"({build.program[name]['sql']}\n)", relation(name)
            if len({repr(connection.execute(f"describe from {side}").fetchall()) for side in (new, old)}) > 1:
                return None
            touched.update(connection.execute(_DIFFERING.format(new=new, old=old)).fetchall())
        return sorted(touched) if 2 * len(touched) < build.runs(connection) else None
    return None


def _run_batches(
    build: Build, connection: Connection, done: set[str], stored: dict[str, str], progress: Progress
) -> set[str]:
    """The models of single runs. Returns those that are now written."""
    from autopilot.facts.workers import kept_workers

    wanted = [name for name in build.by_run if name not in done]
    staged = {name: _with_files(build, build.program[name]["sql"], connection) for name in _STAGED} | stored

    def save(number: int, name: str, cursor: Connection) -> str:
        write_folder(cursor, f"from {relation(name)}", build.folder(name), part=f"batch-{number}")
        return f"from {read_folder(build.folder(name), files=f'batch-{number}')}"

    try:
        with kept_workers():
            for number, last in batches(connection, staged, build.folder("batches")):
                progress("Building", number - 1, last)
                for name in stored:
                    save(number, name, connection)
                made = [name for name in wanted if name not in stored]
                as_tables(connection, build.project, build.program, made, done | {*staged}, partial(save, number))
    except duckdb.Error as error:
        raise failed(build.project, build.program["stg_spans"], error) from error
    return set(wanted)


def _run_files(
    build: Build, connection: Connection, wanted: Collection[str], done: set[str], progress: Progress = quiet
) -> set[str]:
    """Models whose rows may not fit in memory, and so go straight to their files. Returns those that it ran."""
    kept, program = every_run(build.program, build.plan()["kept"]), build.program
    to_run, finished = ancestry(program, wanted, done), list[str]()

    def run(name: str, cursor: Connection) -> bool:
        _run(build, kept, name, cursor)
        finished.append(name)
        progress("Building", len(finished), len(to_run))
        return program[name]["keep"] == "scratch" and name not in wanted

    in_order(connection, build.project, program, wanted, done, run)
    return {name for name in to_run if program[name]["keep"] != "scratch" or name in wanted}


def _run(build: Build, kept: dict[str, str], name: str, cursor: Connection, *, is_trial: bool = False) -> None:
    step = build.program[name]
    plane = f"set variable plane_glob = {literal(glob.escape(str(build.warehouse.plane)))}"
    cursor.execute(plane)
    if step["path"].endswith(".py"):
        sql = python_query(name, step, cursor, cursor.cursor().execute(plane))
    else:
        sql = _with_files(build, bound(step, kept) if step["keep"] == "whole" else step["sql"], cursor)
    if step["keep"] in VIEWS:
        view(cursor, name, sql)
    elif step["keep"] == "scratch" or is_trial:
        table(cursor, name, sql)
    else:
        write_folder(cursor, sql, build.folder(name))
        view(cursor, name, f"from {read_folder(build.folder(name))}")


def _with_files(build: Build, sql: str, cursor: Connection) -> str:
    plane = glob.escape(str(build.warehouse.plane))

    def files(listed: re.Match[str]) -> str:
        found = cursor.execute(f"select path from {relation(listed[1])} where path like '{listed[2]}/%'").fetchall()
        return f"[{', '.join(literal(f'{plane}/{glob.escape(path)}') for (path,) in sorted(found))}]::varchar[]"

    return _FILE_LIST.sub(files, sql)
