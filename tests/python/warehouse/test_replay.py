"""The command line replays compiled SQL. It must give what `dbt build` gives in the project's root."""

import shutil

import duckdb
import pytest
from support import ROOT, calls, marts, needs_corpus, program, write_rows

from autopilot.warehouse.build import build
from autopilot.warehouse.project import Project
from autopilot.warehouse.store import Warehouse
from autopilot.warehouse.views import read_folder

pytestmark = pytest.mark.slow


def dbt_build(plane, project):
    places = ["--target-path", plane.with_name("target"), "--log-path", plane.with_name("logs")]
    done = program(
        "dbt", "build", "--exclude-resource-type", "unit_test", *places, env={"AUTOPILOT_DATA": plane}, cwd=project
    )
    assert done.returncode == 0, done.stdout[-3000:]


@needs_corpus
def test_the_replay_gives_the_rows_of_dbt_build(corpus_plane, tmp_path):
    plane = shutil.copytree(corpus_plane, tmp_path / "plane", ignore=shutil.ignore_patterns("_warehouse"))
    dbt_build(plane, ROOT)
    by_dbt = Warehouse(plane).latest()
    assert marts(plane) == marts(corpus_plane)
    assert Warehouse(plane).latest() == by_dbt, "the rows compared should be dbt's own"


def test_dbt_adds_to_a_replay_and_a_new_mart_is_whole(tmp_path):
    plane, project = tmp_path / "plane", tmp_path / "project"
    sql = b"{{ config(contract={'enforced': false}) }} select run_id, tool_calls from {{ ref('process_metrics') }}"
    new_mart = {"models/marts/calls_by_run.sql": sql}
    for name, content in (Project().files | new_mart).items():
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        (project / name).write_bytes(content)
    for name in "ab":
        write_rows(plane, "runs", [{"run_id": name}])
        write_rows(plane, "spans", calls(name, "git reflog", "pytest"))
    build(plane)
    write_rows(plane, "runs", [{"run_id": "c"}])
    write_rows(plane, "spans", calls("c", "ls"))
    dbt_build(plane, project)

    warehouse = Warehouse(plane)
    commit = warehouse.latest()
    assert commit["recomputed_runs"] == 1
    stored = read_folder(warehouse.folder(commit["id"], "calls_by_run"))
    assert duckdb.sql(f"from {stored} order by all").fetchall() == [("a", 2), ("b", 2), ("c", 1)]
    afresh = shutil.copytree(plane, tmp_path / "afresh", ignore=shutil.ignore_patterns("_warehouse"))
    assert marts(plane) == marts(afresh)
