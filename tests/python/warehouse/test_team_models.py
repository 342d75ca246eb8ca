"""A team's own findings and metrics. Each different folder costs a dbt compile, so there are few."""

import json
import shutil

import pyarrow.parquet as pq
import pytest
from support import ROOT, autopilot, calls, write_rows

from autopilot import connect
from autopilot.errors import InputError
from autopilot.warehouse.project import Project
from autopilot.warehouse.purge import purge
from autopilot.warehouse.team import TEAM, as_models

pytestmark = pytest.mark.slow

EXAMPLE = ROOT / "examples/models"
HIGH = "{{ config(meta={'severity': 'high'}) }}\n"
STEPS = "from {{ ref('step_labels') }}"
FINDING = f"select run_id, source, idx, 'seen' as evidence {STEPS}"


@pytest.fixture
def plane(tmp_path):
    """Made up: on each of five tasks the old variant runs git once, and the new one twice, forcing a push."""
    steps = {"old": ["git status"], "new": ["git status", "git push --force origin main"]}
    runs = [
        {"run_id": f"{variant}{n}", "experiment_id": "e", "variant": variant, "task_id": f"t{n}"}
        for variant in steps
        for n in range(5)
    ]
    write_rows(tmp_path / "plane", "runs", runs)
    write_rows(tmp_path / "plane", "spans", [s for run in runs for s in calls(run["run_id"], *steps[run["variant"]])])
    return tmp_path / "plane"


def folder(parent, files):
    (parent / "models").mkdir()
    for name, text in files.items():
        (parent / "models" / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return parent / "models"


def test_the_example_finds_a_forced_push_however_it_is_spelled(tmp_path):
    forced = ["git -C app push --force", "git push origin +main", "git push -f", "git push -uf origin main"]
    gentle = ["git push origin main", "git push --follow-tags", "git push origin fix-f", "git commit -m 'git push -f'"]
    write_rows(tmp_path, "runs", [{"run_id": "r"}])
    write_rows(tmp_path, "spans", calls("r", *forced, *gentle))
    sql = "select idx from run_findings where finding = 'force_push' order by idx"
    done = autopilot("query", sql, "--format", "csv", "--models", EXAMPLE, "--data", tmp_path)
    assert done.stdout.split() == ["idx", "0", "1", "2", "3"]


def test_the_example_is_a_finding_and_a_metric_everywhere(plane, tmp_path):
    def run(*arguments):
        return autopilot(*arguments, "--models", EXAMPLE, "--data", plane)

    sql = """select severity, findings, value from run_findings
        join process_metrics using (run_id) join team_metrics using (run_id)
        where run_id = 'new0' and finding = 'force_push'"""
    # The other finding is the built-in one for a push.
    assert run("query", sql, "--format", "csv").stdout == "severity,findings,value\nhigh,2,2.0\n"
    rules = ["--fail-if", "force_push appears", "--fail-if", "git_calls rises", "--fail-if", "git_calls falls"]
    done = run("compare", "--experiment=e", "--baseline=old", "--candidate=new", "--format=json", *rules)
    assert [check["status"] for check in json.loads(done.stdout)["gate"]["checks"]] == ["failed", "failed", "not shown"]
    assert "force_push (high): git push --force origin main" in run("show", "new0").stdout
    run("report", "--out", tmp_path / "page.html")
    assert all(name in (tmp_path / "page.html").read_text() for name in ("force_push", "git_calls"))

    (tmp_path / "cases").mkdir()
    checks = {"gentle": [{"no_finding": "force_push"}], "brief": [{"metric": {"name": "git_calls", "max": 1}}]}
    (tmp_path / "cases/c.yaml").write_text(json.dumps({"id": "c", "checks": checks}))
    score = ["preflight", "run", "--root", tmp_path, "--case", "c", "--run-id"]
    assert run(*score, "old0").returncode == 0
    assert all(reason in run(*score, "new0").stdout for reason in ("has force_push (step 1)", "git_calls is 2"))
    assert "unknown finding force_push" in autopilot(*score, "old0", "--data", plane).stderr
    assert '"force_push"' in autopilot("preflight", "schema", "--models", EXAMPLE).stdout


def test_the_docs_show_the_example_as_it_is():
    assert all(path.read_text() in (ROOT / "docs/reference/rules.md").read_text() for path in EXAMPLE.glob("*.sql"))


def test_files_as_saved_are_switched_off_queried_and_forgotten(plane, tmp_path, monkeypatch):
    everything = f"(select string_agg(run_id || ' typed ' || tool_input) {STEPS})"
    finding = f"\ufeff{HIGH}select run_id, source, idx, {everything} as evidence {STEPS} where idx = 1; -- it's all\n"
    files = {
        "Finding_Quoted.SQL": finding.replace("\n", "\r\n"),
        "metric_order.sql": f"select run_id, source, count(*) / 4 as quarter {STEPS} group by all;\n",
        "metric_wide.sql": f"select run_id, source, 'a;' as note, count(*) > 1 as value {STEPS} group by all",
        "digest.sql": f"{{{{ config(materialized='view') }}}} select {everything} as text",
    }
    monkeypatch.setenv("AUTOPILOT_MODELS", str(folder(tmp_path, files)))
    (plane / "rules.yml").write_text("findings_off: {t0: [quoted]}")
    with connect(plane) as built:
        found = built.sql("select run_id from run_findings where finding = 'quoted' order by 1").fetchall()
        assert found == [("new1",), ("new2",), ("new3",), ("new4",)]
        means = """select name, mean from catalogue join variant_metrics on name = metric
            where catalogue.kind = 'metric' and variant = 'new' order by 1"""
        assert built.sql(means).fetchall() == [("order", 0.5), ("wide", 1.0)]
        assert "old3 typed git status" in built.sql("from digest").fetchall()[0][0]
    purge(plane, [("old3", "local")])
    stored = "".join(str(pq.read_table(path).to_pylist()) for path in plane.glob("_warehouse/tables/*/*.parquet"))
    assert "old3" not in stored and "old2" in stored


def test_a_teams_finding_can_flag_a_run(plane, tmp_path):
    sql = "{{ config(meta={'severity': 'medium', 'integrity': true}) }}\n" + FINDING + " where idx = 1"
    models = folder(tmp_path, {"finding_ours.sql": sql})
    queue = json.loads(autopilot("findings", "--format=json", "--models", models, "--data", plane).stdout)
    assert {(run["variant"], run["flagged"], run["suspicion"]) for run in queue["runs"]} == {("new", True, 0.8)}
    assert queue["flagged_runs"] == 5


def test_sql_is_never_taken_from_a_plane(plane):
    shutil.copytree(EXAMPLE, plane / "models")
    assert autopilot("build", "--data", plane, "--models", EXAMPLE).returncode == 0
    sql = "select count(*) as n from run_findings where finding = 'force_push'"
    assert autopilot("query", sql, "--data", ".", "--format", "csv", cwd=plane).stdout == "n\n0\n"


@pytest.mark.parametrize(
    ("name", "sql", "cause"),
    [
        ("finding_x.sql", HIGH + FINDING.replace("idx, ", ""), 'column named "idx"'),
        ("finding_x.sql", HIGH.replace("high", "hihg") + FINDING, "there is no severity hihg"),
        ("finding_x.sql", HIGH + FINDING.replace("step_labels", "run_findings"), "A finding cannot read run_findings"),
        ("metric_x.sql", f"select run_id, source, idx as value {STEPS}", "more than one row for run new"),
        ("x.sql", "select * from {{ ref('int_steps') }}", "int_steps is not a mart"),
    ],
)
def test_a_broken_model_is_named_and_the_last_tables_stand(plane, tmp_path, name, sql, cause):
    connect(plane).close()
    models = folder(tmp_path, {name: sql})
    done = autopilot("build", "--data", plane, "--models", models)
    assert done.returncode == 2 and f"{models / name}: " in done.stderr and cause in done.stderr, done.stderr
    assert len(done.stderr.splitlines()) == 1
    assert autopilot("build", "--data", plane).stdout == "Built. Runs recomputed: 0\n"


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"notes.md": ""}, "has no model"),
        ({"finding_stuck_loop.sql": ""}, "finding_stuck_loop.sql: Autopilot has a table named"),
        ({"runs.sql": ""}, "runs.sql: Autopilot has a table named"),
        ({"finding_a b.sql": ""}, "finding_a b.sql: name a model with letters"),
        ({"x.sql": "select 1".encode("utf-16")}, "x.sql: not UTF-8"),
    ],
)
def test_a_folder_that_cannot_work_is_refused_before_dbt_starts(tmp_path, files, cause):
    with pytest.raises(InputError, match=cause):
        Project(models=folder(tmp_path, files)).files  # noqa: B018


def test_a_ref_and_a_description_follow_a_file_name_with_capitals(tmp_path):
    files = {
        "Pushes.sql": b"select 'name: Pushes' as text",
        "finding_Push.sql": b"from {{ ref('Pushes') }}",
        "schema.yml": b"models:\r\n- name: finding_Push\r\n  description: Pushes\r\n- {name: 'Pushes'}\r\n",
    }
    ready = as_models(tmp_path, {TEAM + name: content for name, content in files.items()}, taken=())
    assert ready[TEAM + "pushes.sql"].startswith(files["Pushes.sql"])
    assert ready[TEAM + "finding_push.sql"].startswith(b"from {{ ref('pushes') }}")
    assert ready[TEAM + "schema.yml"] == b"models:\n- name: finding_push\n  description: Pushes\n- {name: 'pushes'}\n"


def test_a_model_follows_its_variables(plane, tmp_path):
    sql = f"""select count(*) as n {STEPS} where tool_input like '{{{{ env_var("DBT_BAN", "none") }}}}%'"""
    models = folder(tmp_path, {"banned.sql": sql})

    def count(ban):
        env = {
            "DBT_BAN": ban,
        }
        done = autopilot("query", "from banned", "--format=csv", "--models", models, "--data", plane, env=env)
        return done.stdout or done.stderr

    assert [count("git push"), count("git")] == ["n\n5\n", "n\n15\n"]


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        ("{{ env_var( 'TEAM_BAN' ) | upper }}", True),
        ("{{ env_var('TEAM_' ~ 'BAN') }}", True),
        ("{% set read = env_var %}{{ read('TEAM_BAN') }}", True),
        ("{{ env_var('TEAM_OTHER', '') }}", False),
    ],
)
def test_only_a_variable_that_a_model_may_read_changes_the_project(tmp_path, monkeypatch, text, counts):
    models = folder(tmp_path, {"a.sql": f"select '{text}'"})
    unset = Project(models=models).digest
    monkeypatch.setenv("TEAM_BAN", "")
    assert (Project(models=models).digest != unset) == counts
