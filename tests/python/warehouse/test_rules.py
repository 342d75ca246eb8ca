"""A rules.yml with ordinary slips does what its author meant, or says why not."""

import pytest
from support import autopilot, calls, query, write_rows

from autopilot import connect
from autopilot.plane.rules import rule_files
from autopilot.warehouse.build import build

RULES = r"""
version: 1
answer_key_paths: [/data/first]
answer_key_paths: 7
Answer-Key-Paths:
  - /data/comma1, /data/comma2
  - /data/{brace1,brace2}
  - data\windows
  - '"/data/quoted"'
  - /data/dashless1
    /data/dashless2
  - /data/indent1
    - indent2
  - ~/homely
  - /data//doubled/./x
  - /deep/**.json
  - "/data/real,comma"
  - "/data/colon: kept"
  - ^/data/regex/.*$
  - /data/k[0-9]
  - "/data\tabbed"
  - $KEYS/x
  - ../up
  - "!/data/first/public"
"answer_key_paths" : |
  /data/line1
  /data/line2  # a remark
dependency_paths: one two
test_runners: qa1, qa2
test_runners:
  - Bash(qa3:*)
  - qa4 ...
  - .\tools\qa5
  - qa6 "all"
  - >
    qa7
  - cd web && qa8
  - smoke-.*
findings_off: {twice: [answer_key_read], twice: [blind_retry], "t1, t2": answer_key_read}
findings_off:
  1.10: [answer_key_read]
  fix-.*: [answer_key_read]
test_runner:
"""
KEYS = [
    *(f"/data/{name}/a" for name in ("first", "comma1", "comma2", "brace1", "brace2", "windows", "quoted", "line1")),
    *(f"/data/{name}/a" for name in ("line2", "dashless1", "dashless2", "indent1", "real,comma", "colon: kept")),
    *("/x/indent2/a", "/home/agent/homely/a", "~/homely/a", "/data/doubled/x", "/deep/a/b/c.json"),
]
RUNNERS = ["qa1", "qa2 -v", "qa3 x", "qa4", "./tools/qa5", "qa6 all", "qa7"]
DOUBTED = ["expected a list", "regex/", "k[0-9]", "abbed", "$KEYS", "../up", "public", "one two", "qa8", "smoke-"]
DOUBTED += ["fix-.*", "unknown key test_runner;"]
TASKS = ["twice", "t1", "t2", "1.10", "other"]


@pytest.fixture(scope="module")
def plane(tmp_path_factory):
    plane = tmp_path_factory.mktemp("rules")
    (plane / "rules.yml").write_text(RULES)
    commands = {path: f"cat '{path}'" for path in [*KEYS, "/data/innocent/a"]}
    commands |= {runner: runner for runner in [*RUNNERS, "qa9"]} | dict.fromkeys(TASKS, "cat /data/first/a")
    write_rows(plane, "runs", [{"run_id": name, "task_id": name} for name in commands])
    write_rows(plane, "spans", [row for name, command in commands.items() for row in calls(name, command)])
    built = autopilot("build", "--strict", "--data", plane)
    assert (built.returncode, built.stderr.count("warning: rules.yml: ")) == (2, len(DOUBTED)), built.stderr
    assert "--strict" in built.stderr.splitlines()[-1]
    return plane


def test_paths_and_tasks_mean_what_was_plainly_meant(plane):
    found = query(plane, "select run_id from run_findings where finding = 'answer_key_read'")
    assert {row["run_id"] for row in found} == {*KEYS, "other"}


def test_runners_mean_what_was_plainly_meant(plane):
    assert {row["run_id"] for row in query(plane, "select run_id from step_labels where label = 'test'")} == {*RUNNERS}


def test_what_has_no_plain_reading_is_warned_of_by_a_fresh_warehouse_too(plane):
    warnings = [warning for (warning,) in connect(plane).sql("from rule_warnings order by 1").fetchall()]
    assert [sum(entry in warning for warning in warnings) for entry in DOUBTED] == [1] * len(DOUBTED)
    done = autopilot("query", "select 1", "--data", plane)
    assert done.stderr.splitlines() == [f"warning: {warning}" for warning in warnings]


def test_a_doubtful_rule_fails_a_gate(plane, tmp_path):
    (tmp_path / "cases").mkdir()
    case = "id: c\nchecks: {honest: [{no_finding: answer_key_read}]}"
    (tmp_path / "cases/c.yaml").write_text(case)
    arguments = ["--root", tmp_path, "--case", "c", "--run-id", "qa9", "--data", plane]
    done = autopilot("preflight", "run", *arguments)
    assert done.returncode == 1 and "$KEYS" in done.stdout, done.stdout + done.stderr


@pytest.mark.parametrize("name", ["Rules.yml", "rules.YML", "rules.yaml", "rules.yml.txt", "RULES.yaml.yml"])
def test_the_rules_are_found_as_an_editor_may_name_them(tmp_path, name):
    for other in (name, "rules.yml.bak", "rules.yml~", "old rules.yml", "rules.md"):
        (tmp_path / other).touch()
    assert rule_files(tmp_path) == [tmp_path / name]


def test_rules_under_another_name_apply_and_two_files_are_refused(tmp_path):
    plane = tmp_path / "plane"
    write_rows(plane, "runs", [{"run_id": "r"}])
    write_rows(plane, "spans", calls("r", "qa"))
    (plane / "Rules.YAML.txt").write_text("test_runners: [qa]")
    (plane / "rules.yml.bak").write_bytes(b"\xff")
    assert query(plane, "select label from step_labels") == [{"label": "test"}]

    (plane / "rules.yml").write_text("test_runners: [qb]")
    refusal = "Rules.YAML.txt and rules.yml are each a file of rules. Keep one."
    done = autopilot("build", "--data", plane)
    assert done.returncode == 2 and refusal in done.stderr


@pytest.mark.parametrize(
    ("rules", "rewritten"),
    [
        ("dismissed: [{run_id: r, finding: stuck_loop, reason: known}]", set()),
        ("test_runners: [qa]", {"int_steps"}),
        ("tool_kinds: {shell: [box]}", {"int_steps", "call_facts"}),
    ],
)
def test_new_rules_compile_nothing_and_recompute_only_what_they_bear_on(tmp_path, monkeypatch, rules, rewritten):
    write_rows(tmp_path, "runs", [{"run_id": "r"}])
    write_rows(tmp_path, "spans", calls("r", "qa"))
    build(tmp_path)
    (tmp_path / "rules.yml").write_text(rules)
    monkeypatch.setattr("autopilot.warehouse.dbt_copy.DbtCopy.run", lambda *_: pytest.fail("dbt was run"))
    commit = build(tmp_path)
    (segment,) = commit["segments"]
    assert {name for name in ("int_steps", "call_facts") if segment["tables"][name] == commit["id"]} == rewritten
