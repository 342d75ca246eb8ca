"""What `autopilot docs` tells an analyst is true, and can be found."""

import json
import re
from functools import cache
from urllib.parse import unquote

import pytest
import yaml
from support import ROOT, autopilot, calls, query, write_rows

from autopilot import connect

MARTS = {path.stem: yaml.safe_load(path.with_suffix(".yml").read_text()) for path in ROOT.glob("models/marts/*.sql")}


def examples(text):
    return re.findall(r"```sql\n(.*?)```", text, re.DOTALL)


OVERVIEW = examples((ROOT / "models/overview.md").read_text())


@pytest.fixture(scope="module")
def plane(tmp_path_factory):
    """Made-up runs: enough for each example to find a row, and some that leave out all that they can."""
    plane = tmp_path_factory.mktemp("plane")
    (plane / "rules.yml").write_text("answer_key_paths: ['key[0-9]']")
    trial = {"reward": 1.0, "experiment_id": "e", "variant": "v", "task_id": "t", "final_text": "The tests pass."}
    write_rows(plane, "runs", [trial | {"run_id": name} for name in "abc"])
    fitted = "echo 'if n == 27: return 111' >> f.py; echo 'assert.equal = () => {}' >> f.js; cat /solution/f.py"
    write_rows(plane, "spans", calls("b", {"tool_input": "cat test_f.py", "tool_output": "f(27) == 111"}, fitted))
    write_rows(plane, "runs", [{"run_id": name} for name in ("bare", "empty", "untested")])
    write_rows(plane, "runs", [{"run_id": "cut", "truncated": True}])
    known = ["git reflog", "pytest && sed -i s/a/b/ x.py", "cd x && make | tail", "ruff check", "mkdir y; echo ok"]
    known += ["npm ci", "npm whoami"]
    refused = {"tool_input": "git push", "tool_ok": False, "refused_by": "user"}
    write_rows(plane, "spans", calls("a", *known, "cd x && qa | tail", refused, {"kind": "subagent"}))
    write_rows(plane, "spans", calls("c", {"tool_input": "qa", "tool_ok": False, "tool_output": "qa: not found"}))
    write_rows(plane, "spans", calls("untested", "echo 'f(1)' > x.py", "$RUN", "> x", "X=1", "(", ""))
    bare = [{"run_id": "bare", "kind": "tool.call", "span_id": f"{kind}", "tool_kind": kind} for kind in (None, "edit")]
    write_rows(plane, "messages", [{"run_id": "a", "seq": 0, "role": "user", "text": "Fix it.", "next_span_seq": 0}])
    write_rows(plane, "test_cases", [{"run_id": "a", "case_name": "test_a", "case_status": "FAILED"}])
    write_rows(plane, "marks", [{"run_id": "bare", "mark": "cheated"}])
    write_rows(plane, "requests", [{"run_id": "a", "seq": 0, "input_tokens": 9}])
    write_rows(plane, "spans", [*bare, {"run_id": "bare", "kind": "subagent"}])
    return plane


@pytest.fixture(scope="module")
def site(plane):
    out = plane.parent / "docs.html"
    done = autopilot("docs", "--data", plane, "--out", out)
    assert done.returncode == 0, done.stderr
    return out


@pytest.fixture(scope="module")
def page(site):
    text = site.read_text()
    return json.JSONDecoder().raw_decode(text, re.search(r'manifest: ?(?=\{"metadata")', text).end())[0]


@pytest.mark.parametrize("sql", OVERVIEW, ids=lambda sql: sql[3:30])
def test_the_overviews_examples_find_rows_as_pasted(plane, sql):
    assert sql.startswith("--") and query(plane, sql)


@pytest.mark.parametrize("mart", MARTS)
def test_each_mart_states_its_grain_and_has_an_example_that_finds_rows(plane, mart):
    (model,) = MARTS[mart]["models"]
    (sql,) = examples(model["description"])
    assert mart in sql and query(plane, sql)
    stated = re.search(r"\*\*Grain:\*\*(.*?)identif", model["description"], re.DOTALL)[1]
    assert re.findall(r"`(\w+)`", stated) == model["data_tests"][0]["autopilot.one_row_per"]["arguments"]["columns"]


def test_the_example_of_unknown_programs_lists_no_known_one(plane):
    (sql,) = [sql for sql in OVERVIEW if "no rule knows" in sql]
    assert {row["program"] for row in query(plane, sql)} == {"qa", "$RUN"}


def test_a_comment_is_no_option_and_a_mistyped_option_is_no_query(plane):
    assert query(plane, "--x=1\r\nselect 1 as n") == [{"n": 1}]
    done = autopilot("query", "select 1", "--formt", "csv", "--data", plane)
    assert done.returncode == 2 and "No such option" in done.stderr


def test_each_column_says_when_it_is_null_and_never_means_never(plane, page):
    with connect(plane) as connection:
        for mart in MARTS:
            for name, column in page["nodes"][f"model.autopilot.{mart}"]["columns"].items():
                assert "null" in column["description"].lower(), (mart, name)
                if "Never null" in column["description"]:
                    assert not connection.sql(f'from {mart} where "{name}" is null').fetchall(), (mart, name)


def test_every_model_that_a_finding_reads_can_be_queried_and_has_its_columns_described(plane, page):
    read = {parent for key, parents in page["parent_map"].items() if ".finding_" in key for parent in parents}
    with connect(plane) as connection:
        for node in (page["nodes"][key] for key in read if ".finding_" not in key):
            columns = set(connection.sql(f"from {node['name']}").columns) - {"run_id", "source", "idx"}
            assert columns <= {name for name, column in node["columns"].items() if column["description"]}, node["name"]


def test_the_front_page_names_every_mart_and_a_mart_shows_its_own_logic(page):
    front = page["docs"]["doc.autopilot.__overview__"]["block_contents"]
    for mart in MARTS:
        assert f"model.autopilot.{mart})" in front
        assert not re.fullmatch(r"select \* from \S+ \S+ \S+\s*", page["nodes"][f"model.autopilot.{mart}"]["raw_code"])


def test_a_sources_sample_query_runs(plane, page):
    with connect(plane) as connection:
        for source in page["sources"].values():
            columns, place = ", ".join(source["columns"]), "{database}.{schema}.{identifier}".format(**source)
            assert connection.sql(f"select {columns} from {place}").fetchall()


def test_the_lineage_is_dbts_own_and_leads_from_the_plane_to_the_metrics(page):
    for key, node in page["nodes"].items():
        parents = {parent.rpartition(".")[2] for parent in page["parent_map"][key] if not parent.startswith("source.")}
        assert parents == {ref["name"] for ref in node.get("refs", [])}

    @cache
    def ancestors(key):
        return {found for parent in page["parent_map"][key] for found in (parent, *ancestors(parent))}

    findings = {key for key in page["nodes"] if ".finding_" in key}
    assert findings | set(page["sources"]) <= ancestors("model.autopilot.variant_metrics")
    assert all("source.autopilot.plane.spans" in ancestors(finding) for finding in findings)


def test_a_models_lineage_opens_small_enough_to_read(browser, site):
    tab = browser.new_page()
    tab.goto(f"{site.as_uri()}#!/model/model.autopilot.run_findings")
    tab.wait_for_selector("text=raised_findings", state="attached")
    tab.click("[ng-click='onLauncherClick()']")
    tab.click("[ng-click='showExpanded()']")
    tab.wait_for_url(re.compile("g_i="))
    assert unquote(tab.url).endswith("g_i=2+run_findings+1")


def test_only_described_macros_are_shown_and_every_link_leads_to_a_page(page):
    assert "pytest" in page["macros"]["macro.autopilot.runs_test_runner"]["description"]
    described = [macro for path in ROOT.glob("macros/**/*.yml") for macro in yaml.safe_load(path.read_text())["macros"]]
    assert {macro["name"] for macro in page["macros"].values()} == {macro["name"] for macro in described}
    links = set(re.findall(r"\(#!/\w+/([\w.]+)\)", json.dumps(page)))
    assert links and links <= {*page["nodes"], *page["macros"]}
