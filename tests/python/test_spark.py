"""Spark gives row for row what DuckDB gives. These need Java: `make test-spark`."""

import shutil
from importlib.util import find_spec
from pathlib import Path

import pytest
from risky_sessions import SESSIONS
from sessions import save
from support import CORPUS, ROOT, autopilot, calls, marts, program, write_rows

from autopilot.ingest import ingest
from autopilot.plane.marks import Mark, Marks
from autopilot.warehouse.build import build
from autopilot.warehouse.store import Warehouse

pytestmark = pytest.mark.spark

AWKWARD = [
    "echo '${x} \\b é 😀' > \"my file.txt\"; éls\r\nls\n",
    'python -c "' + 'print(\\"a\\")\n' * 2000 + '"',
    "cd a; cat b | wc; " * 500,
    "echo " + "$(" * 3000,
    {"tool_input": "qa || true", "tool_output": "1 failed in 0.1s"},
    {"tool_input": None, "tool_kind": None},
]


@pytest.fixture
def plane(tmp_path):
    plane = tmp_path / "the plane [é]"
    write_rows(plane, "runs", [{"run_id": "odd"}, {"run_id": "twice"}, {"run_id": "twice", "harness": "other"}])
    write_rows(plane, "spans", calls("odd", *AWKWARD) * 2, name="odd")
    write_rows(plane, "test_cases", [{"run_id": "odd", "trusted": True, "complete": True, "total": 1}])
    for word in ("honest", "cheated"):
        Marks(plane).add([Mark("odd", "local", word, "é", 1, "me")])
    (plane / "rules.yml").write_text("test_runners: [qa]")
    return plane


def assert_same_as_duckdb(plane):
    commit = Warehouse(plane).latest()
    on_spark = marts(plane)
    assert Warehouse(plane).latest() == commit, "the query should have read Spark's marts, not built its own"
    on_duckdb = marts(shutil.copytree(plane, plane.with_name("duckdb"), ignore=shutil.ignore_patterns("_warehouse")))
    for name, rows in on_duckdb.items():
        assert on_spark[name] == rows, name
    assert on_spark["step_labels"] and on_spark["run_findings"] and on_spark["run_marks"]


def test_a_cluster_of_two_executors_on_the_corpus_and_then_incrementally(plane, monkeypatch):
    for name, (events, _) in SESSIONS.items():
        save(plane.with_name("logs"), name, *events)
    ingest(plane.with_name("logs"), plane)
    if CORPUS.is_dir():
        ingest([CORPUS], plane, experiment="corpus", variant="all")
    with monkeypatch.context() as cluster:
        cluster.setenv("AUTOPILOT_SPARK_MASTER", "local-cluster[2,1,2048]")
        cluster.setenv("SPARK_HOME", str(Path(find_spec("pyspark").origin).parent))
        cluster.setenv("SPARK_SCALA_VERSION", "2.13")
        done = autopilot("build", "--target", "spark", "--data", plane)
    assert done.returncode == 0, done.stderr[-3000:]

    write_rows(plane, "spans", calls("odd", *AWKWARD[::-1]), name="odd")
    assert build(plane, target="spark")["recomputed_runs"] == 1
    assert_same_as_duckdb(plane)


def test_plain_dbt_says_how_to_build_on_spark(plane):
    places = {"AUTOPILOT_DATA": plane, "DBT_TARGET_PATH": plane.parent / "target", "DBT_LOG_PATH": plane.parent}
    done = program("dbt", "run", "--target", "spark", env=places | {"SPARK_LOCAL_IP": "127.0.0.1"}, cwd=ROOT)
    assert done.returncode and "autopilot build --target spark" in done.stdout, done.stdout[-3000:]
