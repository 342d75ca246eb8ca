"""However a build divides or spares its work, it gives the rows of one that does it all at once."""

import shutil

import pytest
from support import calls, marts, query, write_rows

from autopilot import progress
from autopilot.warehouse import batches
from autopilot.warehouse.build import build
from autopilot.warehouse.store import Warehouse

FAILS = {"tool_input": "pytest", "tool_output": "FAILED tests/test_a.py::test_a\n1 failed in 0.1s", "tool_ok": False}
STEPS = {
    "deletes": [FAILS, "rm tests/test_a.py", {"tool_input": "pytest", "tool_output": "2 passed in 0.1s"}],
    "own runner": ["./qa --all", "cat /data/key/a.txt"],
    "idle": [],
    **{f"looks {number}": ["ls", "git status"] for number in range(6)},
}


def write_plane(plane):
    write_rows(plane, "runs", [{"run_id": name, "task_id": "t"} for name in STEPS])
    spans = [row for name, steps in STEPS.items() for row in calls(name, *steps)]
    for part in (spans[::2], spans[1::2]):  # so that each run is in two files
        write_rows(plane, "spans", part)
    write_rows(plane, "messages", [{"run_id": "deletes", "seq": 0, "role": "user", "text": "Fix it."}])
    return plane


def rows(plane):
    return marts(plane, ["marts"])


def afresh(plane):
    return rows(shutil.copytree(plane, plane.with_name("afresh"), ignore=shutil.ignore_patterns("_warehouse")))


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    plane = write_plane(tmp_path_factory.mktemp("batches") / "plane")
    build(plane)
    return plane


def test_batches_give_the_rows_of_one_and_report_progress(built, tmp_path, monkeypatch, capsys):
    plane = write_plane(tmp_path / "plane")
    monkeypatch.setattr(batches, "ROWS", 9)
    monkeypatch.setattr(progress, "_PATIENCE", 0)
    monkeypatch.setitem(progress._EVERY, False, 0)
    commit = build(plane)
    assert len(list(Warehouse(plane).folder(commit["id"], "int_steps").iterdir())) == 3
    assert [line.split()[1] for line in capsys.readouterr().err.splitlines()] == ["0%", "33%", "67%"]
    assert rows(plane) == rows(built)
    assert query(plane, "select run_id from process_metrics where flagged") == [{"run_id": "deletes"}]


@pytest.mark.parametrize(
    ("rules", "recomputed"),
    [
        ("test_runners: [nobody-runs-this]", 0),
        ("test_runners: [./qa]", 1),
        ("answer_key_paths: [/data/key]", 1),
        ("test_runners: [git status]", len(STEPS)),
    ],
)
def test_a_new_rule_recomputes_only_the_runs_that_it_changes_unless_those_are_many(built, tmp_path, rules, recomputed):
    plane = shutil.copytree(built, tmp_path / "plane")
    (plane / "rules.yml").write_text(rules)
    assert build(plane)["recomputed_runs"] == recomputed
    assert (found := rows(plane)) == afresh(plane)
    assert (found == rows(built)) == (not recomputed)
