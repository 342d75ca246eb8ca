"""Builds that fail, are killed, or run beside readers."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import duckdb
import psutil
import pyarrow.parquet as pq
import pytest
from support import autopilot, calls, query, write_rows

from autopilot import connect
from autopilot.cache import cache_folder
from autopilot.plane.lock import locked
from autopilot.warehouse.build import build
from autopilot.warehouse.program import compiled
from autopilot.warehouse.project import Project
from autopilot.warehouse.replay import replay
from autopilot.warehouse.session import Build, building
from autopilot.warehouse.store import Warehouse
from autopilot.warehouse.views import model_queries

COUNT = "select count(*) as n from step_labels"


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    plane = tmp_path_factory.mktemp("builds") / "plane"
    write_rows(plane, "runs", [{"run_id": "a"}])
    write_rows(plane, "spans", calls("a", "ls", "pytest"))
    build(plane)
    return plane


@pytest.fixture
def plane(original, tmp_path):
    return shutil.copytree(original, tmp_path / "moved")


def start_build(plane):
    """Start a full build, and return once it has written a table."""
    before = set(Warehouse(plane).tables.iterdir())
    command = [Path(sys.executable).with_name("autopilot"), "build", "--full-refresh", "--data", plane]
    process = subprocess.Popen(command, start_new_session=True, stdout=subprocess.DEVNULL)
    while process.poll() is None and set(Warehouse(plane).tables.iterdir()) <= before:
        time.sleep(0.02)
    return process


@pytest.mark.slow
def test_a_notebook_keeps_its_tables_through_a_build_and_frees_them_after(plane):
    notebook = connect(plane)
    write_rows(plane, "spans", calls("b", "ls"))
    process = start_build(plane)
    assert query(plane, COUNT) == [{"n": 3}]
    assert process.wait() == 0
    assert notebook.sql(COUNT).fetchall() == [(2,)]

    del notebook
    warehouse = Warehouse(plane)
    warehouse.sweep()
    assert set(warehouse.tables.iterdir()) == warehouse.folders(warehouse.latest())


@pytest.mark.slow
def test_a_killed_build_leaves_the_last_good_tables(plane):
    before = Warehouse(plane).latest()
    process = start_build(plane)
    os.killpg(process.pid, signal.SIGKILL)
    process.wait()
    assert Warehouse(plane).latest() == before
    assert query(plane, COUNT) == [{"n": 2}]


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
@pytest.mark.slow
def test_dbt_ends_with_the_command_that_started_it(plane, how):
    before = Warehouse(plane).latest()
    process = start_build(plane)
    assert psutil.Process(process.pid).children()
    process.send_signal(how)
    process.wait()
    with locked(plane):  # left running, dbt would hold this until it had committed
        assert Warehouse(plane).latest() == before


def test_a_failed_build_names_the_file_and_leaves_the_last_good_tables(plane):
    broken = plane / "spans/dt=2026-01-01/part-broken.parquet"
    broken.write_text("not Parquet, whatever its name says")
    done = autopilot("query", COUNT, "--data", plane)
    assert (done.returncode, done.stdout) == (2, "")
    assert "part-broken.parquet" in done.stderr and len(done.stderr.splitlines()) <= 2

    broken.unlink()
    done = autopilot("query", COUNT, "--data", plane, "--format", "csv")
    assert (done.stdout, done.stderr) == ("n\n2\n", "")


@pytest.mark.parametrize(
    ("rules", "cause"), [("test_runner: [x]", "unknown key test_runner"), ("a: [", "line 1: expected")]
)
def test_bad_rules_are_refused(plane, rules, cause):
    (plane / "rules.yml").write_text(rules)
    done = autopilot("build", "--data", plane)
    assert done.returncode == 2 and f"rules.yml: {cause}" in done.stderr


def test_spans_of_an_unfinished_ingest_are_not_shown(plane):
    write_rows(plane, "spans", calls("half", {"tool_input": "ls", "revision": "1"}))
    assert query(plane, COUNT) == [{"n": 2}]


def test_the_warehouse_can_be_kept_outside_the_plane(plane, tmp_path, monkeypatch):
    shutil.rmtree(plane / "_warehouse")
    monkeypatch.setenv("AUTOPILOT_WAREHOUSE", str(tmp_path / "elsewhere"))
    assert query(plane, COUNT) == [{"n": 2}]
    assert not (plane / "_warehouse").exists()


def test_a_plane_on_a_read_only_mount_builds(plane, tmp_path):
    shutil.rmtree(plane / "_warehouse")
    mounted = ["unshare", "--map-root-user", "--mount", "sh", "-c", 'mount --bind -o ro "$0" "$0" && "$@"', plane]
    if not shutil.which("unshare") or subprocess.run([*mounted, "true"], capture_output=True).returncode:
        pytest.skip("this user cannot make a read-only mount")
    command = [Path(sys.executable).with_name("autopilot"), "query", COUNT, "--data", plane, "--format", "csv"]
    shutil.copytree(cache_folder() / "programs", tmp_path / "cache/autopilot/programs")
    environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path / "cache")}
    assert subprocess.run([*mounted, *command], capture_output=True, text=True, env=environment).stdout == "n\n2\n"


@pytest.mark.slow
def test_editing_a_finding_recomputes_no_command_and_no_other_finding(plane, tmp_path):
    write_rows(plane, "runs", [{"run_id": "b"}, {"run_id": "c"}])
    write_rows(plane, "spans", calls("b", "git reflog") + calls("c", "ls"))
    build(plane)
    write_rows(plane, "spans", calls("c", {"tool_input": "git fsck", "seq": 9, "span_id": "late"}))
    before = build(plane)
    assert len(before["segments"]) == 2

    root = tmp_path / "project"
    for name, content in Project().files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content)
    rule = root / "models/findings/finding_history_mining.sql"
    rule.write_text(f"select run_id, source, idx, 'edited' as evidence, severity from ({rule.read_text()}) as found")
    warehouse, project = Warehouse(plane), Project(root=root)

    def rebuilt():
        with building(warehouse):
            this = Build(warehouse, project, compiled(project))
            replay(this)
            commit = this.commit()
        found = model_queries(warehouse, commit, compiled(project))["run_findings"]
        return commit, duckdb.sql(f"select run_id, evidence from ({found}) order by all").fetchall()

    after, found = rebuilt()
    assert found == [("b", "edited"), ("c", "edited")]
    for old, new in zip(before["segments"], after["segments"], strict=True):
        for untouched in ("call_facts", "finding_stuck_loop"):
            assert old["tables"][untouched] == new["tables"][untouched]

    write_rows(plane, "runs", [{"run_id": "b", "harness": "conflicting"}])
    after, found = rebuilt()
    assert (after["recomputed_runs"], found) == (1, [("c", "edited")])


def test_a_build_with_nothing_changed_writes_nothing(plane):
    before = Warehouse(plane).latest()
    assert build(plane)["recomputed_runs"] == 0 and Warehouse(plane).latest() == before


def test_a_commit_cannot_point_outside_its_warehouse(plane, tmp_path):
    warehouse = Warehouse(plane)
    commit = warehouse.latest()
    tables = commit["segments"][0]["tables"]
    shutil.copytree(warehouse.folder(tables["int_steps"], "int_steps"), tmp_path / "x.int_steps")
    tables["int_steps"] = "../../../x"
    (warehouse.commits / commit["id"] / "part-0.txt").write_text(json.dumps(commit))
    assert warehouse.latest() is None


def test_a_run_that_leaves_the_plane_takes_its_text_out_of_the_warehouse(tmp_path):
    write_rows(tmp_path, "runs", [{"run_id": f"stays {n}"} for n in range(5)])
    leaving = [write_rows(tmp_path, "runs", [{"run_id": "r"}]), write_rows(tmp_path, "spans", calls("r", "cat diary"))]
    assert query(tmp_path, COUNT) == [{"n": 1}]
    for path in leaving:
        path.unlink()
    assert query(tmp_path, COUNT) == [{"n": 0}]
    assert not any("diary" in str(pq.read_table(path).to_pylist()) for path in tmp_path.rglob("*.parquet"))
