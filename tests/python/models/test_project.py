"""Plain dbt, from the root of the checkout."""

import json

import pytest
from support import ROOT, autopilot, calls, program, query, write_rows


@pytest.fixture(scope="module")
def plane(tmp_path_factory):
    plane = tmp_path_factory.mktemp("dbt") / "it's a [plane] é=1"
    write_rows(plane, "runs", [{"run_id": "r"}])
    write_rows(plane, "spans", calls("r", "pytest"))
    # Enough commands inside one that their positions run out, at either depth.
    many = "qa; " * 1100
    write_rows(plane, "runs", [{"run_id": "huge", "truncated": True}])
    write_rows(plane, "spans", calls("huge", f"bash -c '{many}'", f"bash -c 'eval \"{many}\"'", many))
    (plane / "spans/dt=2026-01-01/part-half.parquet.tmp").write_text("half written")
    (plane / "approvals").mkdir()
    return plane


@pytest.fixture(scope="module")
def dbt(plane):
    def run(*arguments):
        places = {"AUTOPILOT_DATA": plane, "DBT_TARGET_PATH": plane.parent / "target", "DBT_LOG_PATH": plane.parent}
        done = program("dbt", *arguments, env=places, cwd=ROOT)
        assert done.returncode == 0, done.stdout[-3000:]
        return done.stdout

    run("build")
    return run


def test_dbt_build_passes_its_unit_tests_and_leaves_a_fresh_warehouse(dbt, plane):
    results = json.loads((plane.parent / "target/run_results.json").read_text())["results"]
    assert {result["status"] for result in results if result["unique_id"].startswith("unit_test")} == {"pass"}
    done = autopilot("query", "select test_runs from process_metrics", "--data", plane, "--format", "csv")
    assert (done.stdout, done.stderr) == ("test_runs\n1\n", "")
    assert query(plane, "select distinct dt, reward from runs") == [{"dt": "2026-01-01", "reward": None}]


def test_every_marts_grain_is_tested_and_holds(dbt, plane):
    results = json.loads((plane.parent / "target/run_results.json").read_text())["results"]
    statuses = {result["unique_id"].split(".")[2]: result["status"] for result in results}
    marts = [path.stem for path in (ROOT / "models/marts").glob("*.sql")]
    assert {mart: statuses.get(f"autopilot_grain_of_{mart}") for mart in marts} == dict.fromkeys(marts, "pass")


@pytest.mark.slow
def test_every_model_and_column_is_documented(dbt, plane):
    dbt("docs", "generate")
    nodes = json.loads((plane.parent / "target/manifest.json").read_text())["nodes"]
    catalog = json.loads((plane.parent / "target/catalog.json").read_text())["nodes"]
    models = {name: node for name, node in nodes.items() if node["resource_type"] in ("model", "seed")}
    assert [name for name, node in models.items() if not node["description"]] == []
    assert [
        (name, column)
        for name, node in models.items()
        if node["path"].startswith(("marts/", "gold")) and node["columns"]
        for column in catalog[name]["columns"]
        if not node["columns"].get(column, {}).get("description")
    ] == []


@pytest.mark.slow
def test_dbt_show_reads_the_marts(dbt):
    sql = "select label from {{ ref('step_labels') }} where run_id = 'r'"
    shown = dbt("show", "-q", "--output", "json", "--inline", sql)
    assert json.loads(shown)["show"] == [{"label": "test"}]
