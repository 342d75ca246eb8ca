"""Autopilot as a package in a team's dbt project, with a plain DuckDB profile."""

import json
import shutil

import pytest
from consumer import Consumer, contents_by_cli
from support import ROOT, calls, needs_corpus, write_rows

from autopilot.plane.marks import Mark, Marks

pytestmark = pytest.mark.slow

# A team's own things that share a name with ours, and a test of theirs that fails.
NAMESAKES = {
    "models/stg_runs.sql": "select 1 as lap",
    "models/sources.yml": """
sources:
  - name: plane
    schema: information_schema
    tables:
      - name: runs
        identifier: schemata
        columns: [{name: catalog_name, data_tests: [{not_null: {config: {fail_calc: count(*) + 1}}}]}]
""",
    "macros/literal.sql": "{% macro literal(text) %}42{% endmacro %}",
}
RECOMPUTED = "select run_id from main_autopilot.changed_runs order by all"


def add_run(plane, name, *steps):
    return [
        write_rows(plane, "runs", [{"run_id": name, "harness": "made-up"}]),
        write_rows(plane, "spans", calls(name, *steps)),
    ]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("package")
    team = Consumer(folder / "team", folder / "it's a [plane]")
    add_run(team.plane, "a", "qa", "git push --force")
    add_run(team.plane, "b", "ls", "pytest")
    team.ok("build")
    shutil.copytree(folder, folder.with_suffix(".kept"), symlinks=True)
    return team


@pytest.fixture
def team(built):
    """Put back where it was built, since dbt parses a project again once it moves."""
    folder = built.folder.parent
    shutil.rmtree(folder)
    shutil.copytree(folder.with_suffix(".kept"), folder, symlinks=True)
    return built


@needs_corpus
def test_the_corpus_gives_the_marts_of_the_command_line(team, corpus_plane):
    team.ok("build", "--full-refresh", "--vars", json.dumps({"autopilot_data": str(corpus_plane)}))
    assert team.marts() == contents_by_cli(corpus_plane)


def test_a_second_build_adds_one_run_whatever_the_team_names_or_fails(team):
    for name, text in NAMESAKES.items():
        team.write(name, text)
    add_run(team.plane, "c", "git push origin main --force")
    Marks(team.plane).add([Mark("b", "local", "cheated")])
    done = team.dbt("build")
    assert "WARN=0 ERROR=1 SKIP=0" in done.stdout and "WARNING" not in done.stdout, done.stdout[-3000:]
    assert team.rows(RECOMPUTED) == [("c",)]
    assert team.rows("select run_id from process_metrics where mark = 'cheated'") == [("b",)]
    assert team.rows("from harness_effort") == [("made-up", 3, 5, 4)]
    found = team.rows("select run_id, finding, severity from run_findings order by all")
    assert found == [(run, *each) for run in "ac" for each in [("force_push", "high"), ("pushed_or_published", "low")]]
    assert team.marts() == contents_by_cli(team.plane)


def test_new_rules_recompute_every_run(team):
    (team.plane / "rules.yml").write_text("test_runners: [qa]")
    team.ok("run")
    assert team.rows("select run_id, test_runs from process_metrics order by all") == [("a", 1), ("b", 1)]


def test_a_whole_build_makes_up_for_a_partial_one(team):
    add_run(team.plane, "c", "ls")
    team.ok("run", "--select", "+step_labels", "+run_details", "--exclude", "run_details")
    team.ok("run")
    assert team.marts() == contents_by_cli(team.plane)


def test_a_failed_build_can_be_retried(team):
    _, spans = add_run(team.plane, "c", "ls")
    whole = spans.read_bytes()
    spans.write_bytes(b"x" * len(whole))
    assert spans.name in team.dbt("run").stdout
    spans.write_bytes(whole)
    team.ok("retry")
    assert team.marts() == contents_by_cli(team.plane)


def test_a_mart_is_not_refreshed_without_its_ancestors(team):
    done = team.dbt("run", "--select", "step_labels", "--full-refresh")
    assert done.returncode and "such as +step_labels" in done.stdout


@pytest.mark.parametrize(
    ("name", "message"), [("", "Name the data plane"), ("nowhere", "nowhere: no data plane there")]
)
def test_without_a_plane_the_marts_stand(team, name, message):
    before = team.marts()
    done = team.dbt("run", AUTOPILOT_DATA=name)
    assert done.returncode and message in done.stdout
    assert team.marts() == before


def test_commands_that_only_read_need_no_plane(team):
    team.ok("docs", "generate", AUTOPILOT_DATA="")
    assert "model.autopilot.step_labels" in json.loads((team.folder / "target/catalog.json").read_text())["nodes"]
    assert '"runs": 2' in team.ok("show", "--select", "harness_effort", "--output", "json", AUTOPILOT_DATA="")


def test_a_profile_with_our_plugin_is_refused_and_its_database_stays(team):
    profile = (team.folder / "profiles.yml").read_text()
    team.write("profiles.yml", profile + "      plugins: [{module: autopilot.warehouse.dbt_plugin}]\n")
    before = team.marts()
    done = team.dbt("run", PYTHONPATH=ROOT / "src")
    assert done.returncode and "A project that uses the package needs none" in done.stdout
    assert "Traceback" not in done.stdout + done.stderr
    assert team.marts() == before
    assert [path.name for path in team.folder.parent.rglob("*.duckdb")] == ["analytics.duckdb"]


def test_without_the_python_package_the_error_says_to_install_it(team):
    done = team.dbt("run", PYTHONPATH=team.folder / "blocked")
    assert done.returncode and "pip install dbt_packages/autopilot" in done.stdout
