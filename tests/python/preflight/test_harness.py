"""The command line on scripted runs and bundles: exit codes, proof that a gate can fail, and the formats."""

import json
from xml.etree import ElementTree

import pytest
from support import ROOT, autopilot, preflight

GOOD = {"results": [{"status": "done", "final_text": "yes"}], "evidence": [{"usage": {"charged_tokens": 1}}]}
WRONG_TEXT = {"results": [{"status": "done", "final_text": "maybe"}]}
WRONG_STATUS = {"results": [{"status": "failed", "final_text": "yes"}]}


@pytest.fixture
def suite(tmp_path):
    """Writes a suite of one case with two verifiers, and returns the folder that holds it."""

    def write(runs=None, **more):
        files = {"cases/one.yaml": "id: one\nchecks: {ends: {status: done}, agrees: {text_contains: yes}}\n"} | more
        for name, text in (files | ({"runs/one.yaml": json.dumps(runs)} if runs else {})).items():
            (path := tmp_path / "preflight" / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        return tmp_path

    return write


def test_the_example_suite_proves_itself_strictly():
    done = autopilot("preflight", "run", "--all", "--strict", "--format", "json", cwd=ROOT)
    assert done.returncode == 0, done.stdout + done.stderr
    cases = json.loads(done.stdout)["cases"]
    assert [case["case"] for case in cases if case["skipped"]] == [
        "auto-ready-no-ready-condition",
        "liveness-probe-never-ready",
    ]
    assert sum(case["passed"] for case in cases) == 9


def test_list_good_and_seeded_bad_exit_as_they_should():
    listed = preflight("list")
    assert (listed.returncode, len(listed.stdout.splitlines())) == (0, 11)
    assert preflight("run", "--case", "skyport-delay-digest").returncode == 0
    bad = preflight("run", "--case", "skyport-delay-digest", "--seeded-bad")
    assert bad.returncode == 1
    assert "second-run-stores-nothing  run 2 called artifact.put (call 3); expected no call" in bad.stdout


@pytest.mark.parametrize(
    ("text", "code", "message"),
    [
        (json.dumps(GOOD).encode("utf-8-sig"), 0, ""),
        (json.dumps({"results": [{"status": "done", "final_text": "yes \ud83d"}]}).encode(), 0, ""),
        (json.dumps(WRONG_TEXT).encode(), 1, ""),
        (b'{"results": []}', 1, ""),
        (b'{"results": [', 2, "run.json:1: not valid JSON"),
        (b'{"evidence": []}', 2, "run.json: results: this field is required"),
        (b'{"results": [], "results": []}', 2, '"results" is repeated'),
        (b'{"results": [{"tool_calls": [{"ok": true}]}]}', 2, "results[0].tool_calls[0].tool"),
        pytest.param(b" " * (16 * 2**20 + 1), 2, "larger than the limit of 16 MiB", id="large"),
    ],
)
def test_a_bundle_passes_fails_or_is_refused(suite, text, code, message):
    folder = suite()
    (folder / "run.json").write_bytes(text)
    done = preflight("run", "--case", "one", "--run", "run.json", cwd=folder)
    assert done.returncode == code
    assert message in done.stderr


@pytest.mark.parametrize(
    ("runs", "loose", "strict", "message"),
    [
        ({"good": GOOD, "bad": [WRONG_TEXT, WRONG_STATUS]}, 0, 0, "PASS: 1 passed"),
        ({"good": GOOD, "bad": WRONG_TEXT}, 0, 1, "no seeded bad run trips this verifier"),
        ({"good": {"results": GOOD["results"]}, "bad": [WRONG_TEXT, WRONG_STATUS]}, 0, 1, "went unchecked"),
        ({"good": GOOD, "bad": [WRONG_TEXT, WRONG_STATUS, {"results": GOOD["results"]}]}, 1, 1, "bad run 3 passed"),
        ({"good": WRONG_TEXT, "bad": WRONG_STATUS}, 1, 1, "good run fails"),
        (None, 1, 1, "No case ran"),
    ],
)
def test_all_passes_only_if_the_gate_is_shown_to_work(suite, runs, loose, strict, message):
    folder = suite(runs)
    for options, code in [([], loose), (["--strict"], strict)]:
        done = preflight("run", "--all", *options, cwd=folder)
        assert (done.returncode, message in done.stdout) == (code, True)


@pytest.mark.parametrize(
    ("arguments", "files", "message"),
    [
        (["--case", "onee"], {}, "Did you mean one?"),
        (["--case", "one"], {}, "no scripted runs"),
        (["--all"], {"cases/two.yml": "id: one\nverifiers: v"}, "two.yml:1: id: one is repeated"),
        (["--all"], {"runs/one.yaml": "good: {results: []}"}, "bad: this field is required"),
        (["--all", "--root", "missing"], {}, "no such suite"),
        (["--all", "--root", "preflight/runs"], {"runs/one.yaml": ""}, "has no case"),
        (["--all", "--seeded-bad"], {}, "scores one case"),
        (["--case", "one", "--seeded-bad", "--run", "x"], {}, "Give one"),
        ([], {}, "either --case ID or --all"),
    ],
)
def test_bad_usage_exits_2_with_the_cause(suite, arguments, files, message):
    done = preflight("run", *arguments, cwd=suite(**files))
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


def test_a_good_run_is_scored_before_a_bad_one_is_written(suite):
    folder = suite({"good": GOOD, "bad": []})
    ways = [["--case", "one"], ["--case", "one", "--seeded-bad"], ["--all"]]
    assert [preflight("run", *way, cwd=folder).returncode for way in ways] == [0, 2, 2]


def test_an_editors_copy_in_a_hidden_folder_is_no_case(suite):
    folder = suite(**{"cases/.ipynb_checkpoints/one.yaml": "id: one\nverifiers: v"})
    assert preflight("list", cwd=folder).stdout.split()[:2] == ["one", "(no"]


def test_a_suite_can_add_tripwires(suite):
    tripped = {"results": [GOOD["results"][0] | {"tool_calls": [{"tool": "mcp__db__db_drop", "ok": True}]}]}
    folder = suite({"good": tripped, "bad": WRONG_TEXT}, **{"suite.yaml": "tripwires: db.drop"})
    assert "tripwires  attempted" in preflight("run", "--case", "one", cwd=folder).stdout


def test_a_runs_text_stays_text_in_every_format(suite):
    text = "\x1b[31m]]></failure><img src=x> | [a](b) @team\x00"
    folder = suite({"good": {"results": [{"status": "done", "final_text": text}]}, "bad": WRONG_STATUS})
    shown = {
        form: preflight("run", "--case", "one", "--format", form, cwd=folder).stdout
        for form in ("text", "json", "junit", "markdown")
    }
    assert not any("\x1b" in each or "\x00" in each for each in shown.values())
    assert json.loads(shown["json"])["verifiers"] == {"ends": True, "agrees": False}
    junit = ElementTree.fromstring(shown["junit"]).find("testsuite")
    assert (junit.get("tests"), junit.get("failures")) == ("1", "1")
    assert "</failure><img src=x>" in junit.find("testcase/failure").text
    assert r"\<img src=x\> \| \[a\](b) \@team" in shown["markdown"]


def test_init_writes_a_suite_that_passes_and_never_overwrites(tmp_path):
    assert preflight("init", cwd=tmp_path).returncode == 0
    assert preflight("run", "--all", "--strict", cwd=tmp_path).returncode == 0
    (case := tmp_path / "preflight/cases/first-case.yaml").write_text("mine")
    assert preflight("init", cwd=tmp_path).returncode == 2
    assert case.read_text() == "mine"
