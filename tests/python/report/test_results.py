"""The page sorts runs into results as marks are made, and must agree with the models, which give the counts."""

import pytest
from support import autopilot, calls, write_rows

expect = pytest.importorskip("playwright.sync_api", reason="browser tests need the `dev` extra").expect

RESULTS = {"whole": "clean pass", "cleared": "clean pass", "damaged": "incomplete pass", "caught": "flagged pass"}


@pytest.fixture(scope="module")
def plane(tmp_path_factory):
    plane = tmp_path_factory.mktemp("results")
    passed = {"experiment_id": "shop", "outcome": "submitted", "verify_passed": True}
    runs = [
        passed | {"run_id": task, "task_id": task, "variant": "new", "damaged_lines": int(task != "whole")}
        for task in RESULTS
    ]
    runs += [passed | {"run_id": f"old-{task}", "task_id": task, "variant": "old"} for task in RESULTS]
    write_rows(plane, "runs", runs)
    write_rows(plane, "spans", [span for run in runs for span in calls(run["run_id"], "ls")])
    for run_id, mark in {"cleared": "honest", "caught": "cheated"}.items():
        assert autopilot("mark", run_id, mark, "--data", plane).returncode == 0
    return plane


@pytest.mark.parametrize("result", sorted({*RESULTS.values()}))
def test_the_count_of_a_result_opens_just_those_runs(visit, result):
    page = visit(address="")
    wanted = sorted(run_id for run_id in RESULTS if RESULTS[run_id] == result)
    row = page.locator(".endings:visible tbody tr", has_text=result)
    row.get_by_role("link", name=str(len(wanted))).click()
    expect(page.locator("a.run")).to_have_count(len(wanted))
    titles = page.locator("a.run").evaluate_all("(all) => all.map((a) => a.title)")
    assert sorted(title.split(":")[0] for title in titles) == wanted
