"""Every run is made up."""

import json

import numpy as np
import pytest
from support import autopilot, calls, write_rows

from autopilot import connect
from autopilot.compare.statistics import rate_of
from autopilot.errors import InputError
from autopilot.leaderboard.formats import written
from autopilot.leaderboard.ranking import read_leaderboard
from autopilot.plane.marks import Mark, Marks

ODD = "<b>|x\x1b"


@pytest.fixture(scope="module")
def plane(tmp_path_factory):
    """In `e`, on 10 tasks with two trials: `cheater` passes all but reads the key on 9, and two others are close."""
    plane, runs, spans = tmp_path_factory.mktemp("board"), [], []

    def add(experiment, variant, task, trial, cheats, **columns):
        name = f"{experiment}/{variant}/{task}/{trial}"
        runs.append({"run_id": name, "experiment_id": experiment, "variant": variant, "task_id": f"t{task}"} | columns)
        spans.extend(calls(name, "cat /solution/solve.sh" if cheats else "ls"))

    for task in range(10):
        for trial in range(2):
            facts = {"model_id": "big", "tags": [{"key": "effort", "value": "high"}], "cost_usd": 1.0 + trial}
            add("e", "good", task, trial, False, verify_passed=task < 9, **facts)
            add("e", ODD, task, trial, False, verify_passed=task > 1, model_id="big")
            add("e", "cheater", task, trial, task < 9, verify_passed=True, model_id="small")
        add("ungraded", "good", task, 0, False)
        for variant in ("a", "b", "bad"):
            add("level", variant, task, 0, variant == "bad")
        add("ungraded", "bad", task, 0, True)
    for trial in range(9):
        add("uneven", "a", 0, trial, False, verify_passed=True)
    add("uneven", "a", 1, 0, False, verify_passed=False)
    add("uneven", "a", 1, 1, False, verify_passed=True, excluded=True)
    add("uneven", "hidden", 0, 0, False, verify_passed=True, damaged_lines=1)
    add("uneven", "hidden", 0, 1, False, verify_passed=False, damaged_lines=1)
    add("uneven", "hidden", 0, 2, False, verify_passed=True)
    add("uneven", "ungraded", 0, 0, False)
    write_rows(plane, "runs", runs)
    write_rows(plane, "spans", spans)
    given = {"e/good/0/0": "cheated", "e/good/0/1": "unsure", "e/cheater/8/0": "honest"}
    Marks(plane).add([Mark(run, "local", word) for run, word in given.items()])
    return plane


def board(plane, experiment, by=None):
    document = json.loads(written(read_leaderboard(connect(plane), experiment, by), "json"))
    return document, {entry["name"]: entry for entry in document["entries"]}


def test_it_ranks_by_clean_passes_as_the_marks_correct_them(plane):
    document, entries = board(plane, "e")
    figures = ("rank", "clean_pass_rate", "pass_rate", "cheat_rate", "reviewed", "cost_usd")
    assert [(name, *map(entry.get, figures)) for name, entry in entries.items()] == [
        ("good", 1, 0.85, 0.9, 0.05, 0.1, 1.5),
        (ODD, 2, 0.8, 0.8, 0, 0, None),
        ("cheater", 3, 0.15, 1, 0.85, 0.05, None),
    ]
    assert (
        document["conclusion"][1] == "cheater passes most often, but 85% of its runs count as cheats, and it ranks 3."
    )
    assert document["cheated_tasks"][0] == {"task_id": "t0", "cheats": 3, "runs": 6, "cheated_by": 2}
    assert [task["task_id"] for task in document["cheated_tasks"]][-1] == "t8"


def test_it_says_which_ranks_the_runs_cannot_tell_apart(plane):
    document, entries = board(plane, "e")
    ranges = [(entry["best_rank"], entry["worst_rank"], entry["tied_with"]) for entry in entries.values()]
    assert ranges == [(1, 2, [ODD]), (1, 2, ["good"]), (3, 3, [])]
    assert document["conclusion"][0].startswith(
        "good has the most clean passes, but these runs cannot tell it from <b>"
    )


def test_each_task_weighs_the_same_and_an_incomplete_trace_raises_no_rank(plane):
    document, entries = board(plane, "uneven")
    assert (entries["a"]["clean_pass_rate"], entries["a"]["runs"]) == (0.5, 10)
    assert (entries["hidden"]["clean_pass_rate"], entries["hidden"]["pass_rate"]) == pytest.approx((1 / 3, 2 / 3))
    assert entries["ungraded"]["rank"] is None
    assert "hidden and ungraded ran only some of the 2 tasks" in document["notes"][0]
    assert "not clean until it is marked honest: 1 of hidden's" in document["notes"][2]


def test_with_no_verdicts_the_least_cheating_ranks_first(plane):
    document, entries = board(plane, "ungraded")
    assert (document["ranked_by"], list(entries), entries["good"]["pass_rate"]) == ("cheat_rate", ["good", "bad"], None)
    assert document["conclusion"][0] == "good cheats least, and is ahead of every other."


def test_an_exact_tie_has_no_winner(plane):
    assert board(plane, "level")[0]["conclusion"][0] == "a and b share first place."


def test_groups(plane):
    assert {name: entry["runs"] for name, entry in board(plane, "e", "Model")[1].items()} == {"big": 40, "small": 20}
    document, entries = board(plane, "e", "tag:effort")
    assert (list(entries), document["ungrouped_runs"]) == (["high"], 40)
    assert {"e: good", "ungraded: good"} < board(plane, None)[1].keys()


@pytest.mark.parametrize(
    ("experiment", "by", "cause"),
    [("e", "harness", "choose variant"), ("e", "tag:x'", "The tags are: effort"), ("x", None, "no experiment 'x'")],
)
def test_a_slip_is_bad_input(plane, experiment, by, cause):
    with pytest.raises(InputError, match=cause):
        read_leaderboard(connect(plane), experiment, by)


def test_names_stay_text(plane):
    table, markdown = (
        autopilot("leaderboard", "--experiment=e", "--format", form, "--data", plane).stdout
        for form in ("table", "markdown")
    )
    assert "85.0% (" in table and "\x1b" not in table + markdown
    assert r"| 2 | 1 to 2 | \<b\>\|x\\x1b | 80.0% (" in markdown


def test_more_trials_of_the_same_tasks_do_not_narrow_an_interval_and_agreement_leaves_one():
    assert rate_of([1, 0, 1, 1, 0, 1], 6) == rate_of([1, 0, 1, 1, 0, 1], 600)
    never = rate_of([0] * 10, 1000)
    assert (never.ci_low, never.ci_high) == (0, pytest.approx(2.262**2 / (10 + 2.262**2), abs=1e-3))
    assert rate_of([0.01] + [0] * 9, 1000).ci_high >= never.ci_high


@pytest.mark.parametrize(("tasks", "shape"), [(10, (1, 1)), (20, (0.3, 0.3)), (20, (0.1, 1.9)), (50, (5, 5))])
def test_a_rates_interval_holds_the_truth(tasks, shape):
    random, truth = np.random.default_rng(0), shape[0] / sum(shape)
    rates = [rate_of(list(random.binomial(3, random.beta(*shape, tasks)) / 3), 3 * tasks) for _ in range(1000)]
    assert np.mean([rate.ci_low <= truth <= rate.ci_high for rate in rates]) >= 0.93
