"""The project as dbt compiles it for DuckDB: plain SQL that fits any plane, kept for each version of the project.

It is kept in the user's cache and never in a plane, since a plane may be someone else's.
"""

import glob
import json
import os
import threading
from contextlib import suppress
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any, Literal, TypedDict

from autopilot.cache import cache_folder
from autopilot.warehouse.project import Project

FORMAT = 4
FACTS = "call_facts"  # the one model that is dear to recompute for every run
RULES = "team_rules"  # a model depends only on those of its rows that it names: see freshness.py
_PROGRAMS_KEPT = 50
_COMPILING = threading.Lock()  # so that many threads wait for one compile

# How long a model's rows last, from its `meta.keep` in dbt_project.yml:
#   view     never stored, and worked out by each model that reads it
#   scratch  the changed runs' rows, dropped when the build has no more use for them
#   by_run   the changed runs' rows, which replace those runs' earlier rows in the store
#   served   a view of by_run models, which can be queried as they can
#   whole    all its rows, written anew by each build. A team's models are of this kind
#   gold     a view that no build runs
Keep = Literal["view", "scratch", "by_run", "served", "whole", "gold"]
VIEWS = ("view", "served")


class Step(TypedDict):
    sql: str  # names a parent as `relation` does; or, where the path ends in .py, Python
    keep: Keep
    parents: list[str]
    path: str
    is_integrity: bool  # it is a finding that can flag


Program = dict[str, Step]  # parents come first


def literal(text: str | Path) -> str:
    return "'" + str(text).replace("'", "''") + "'"


def relation(name: str) -> str:
    return f'memory.main."{name}"'


def bound(step: Step, queries: dict[str, str]) -> str:
    """A step's SQL with a query in the place of each parent that has one."""
    sql = step["sql"]
    for parent in step["parents"]:
        if parent in queries:
            sql = sql.replace(relation(parent), f"({queries[parent]}\n)")
    return sql


def compiled(project: Project) -> Program:
    with _COMPILING:
        return _compiled(project)


def _compiled(project: Project) -> Program:
    path = cache_folder() / "programs" / f"{FORMAT}-{project.digest}.json"
    with suppress(OSError, ValueError):
        program: Program = json.loads(path.read_bytes())
        return program

    from autopilot.warehouse.dbt_copy import dbt_copy

    with dbt_copy(project) as dbt:
        selection = "--select=resource_type:model resource_type:seed"
        options = ["--indirect-selection=empty", "--no-populate-cache", "--no-write-json"]
        dbt.run(["compile", selection, *options], {"AUTOPILOT_REPLAY": "1"})
        program = _program(json.loads((dbt.target / "nodes.json").read_bytes()))
    program["gold_facts"]["sql"] = _gold_facts(project, program)
    with suppress(OSError):  # with no cache to write to, each command compiles
        _keep(program, path)
    return program


def _program(nodes: dict[str, Any]) -> Program:
    parents = {
        key: [parent for parent in node["depends_on"].get("nodes", []) if parent in nodes]
        for key, node in sorted(nodes.items())
    }
    program: Program = {}
    for key in TopologicalSorter(parents).static_order():
        node, names = nodes[key], sorted({nodes[parent]["name"] for parent in parents[key]})
        is_seed = node["resource_type"] == "seed"
        sql = _seed_sql(node) if is_seed else node["raw_code" if node["language"] == "python" else "compiled_code"]
        for parent in parents[key]:
            sql = sql.replace(nodes[parent]["relation_name"], relation(nodes[parent]["name"]))
        meta = node["config"].get("meta", {})
        keep: Keep = "gold" if is_seed else meta.get("keep", "whole")
        path, flags = node["original_file_path"], bool(meta.get("integrity"))
        program[node["name"]] = Step(sql=sql, keep=keep, parents=names, path=path, is_integrity=flags)
    return program


def _gold_facts(project: Project, program: Program) -> str:
    """The rows of that Python model as SQL, so that the gold models can be views. They change only with the project."""
    import duckdb

    from autopilot.facts.model import facts

    with duckdb.connect() as connection:
        calls = connection.sql(gold_queries(project, program)["gold_scripts"])
        found = connection.cursor().from_arrow(facts(calls).read_all()).filter("fact = 'command'")
        shape = json.dumps([dict(zip(found.columns, map(str, found.types), strict=True))])
        rows = [
            {name: value for name, value in row.items() if value is not None}
            for row in found.to_arrow_table().to_pylist()
        ]
    return f"select unnest(from_json({literal(json.dumps(rows))}, {literal(shape)}), max_depth := 2)"


def gold_queries(project: Project, program: Program) -> dict[str, str]:
    """The gold models, which are worked out only when someone reads them."""
    queries: dict[str, str] = {}
    for name, step in program.items():
        if step["keep"] == "gold":
            seed = literal(glob.escape(str(project.root / step["path"])))
            queries[name] = bound(step, queries).replace(relation("seed"), seed)
    return queries


def _seed_sql(node: dict[str, Any]) -> str:
    return f"from read_csv({relation('seed')}, header = true, types = {node['config']['column_types']})"


def _keep(program: Program, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    staged = path.with_suffix(f".{os.getpid()}")
    staged.write_text(json.dumps(program))
    staged.replace(path)
    for old in sorted(path.parent.iterdir(), key=os.path.getmtime)[:-_PROGRAMS_KEPT]:
        old.unlink()
