"""The order of a review, and its estimate of what is left. Every run is made up."""

import json

import numpy as np
import pytest
from audit import FLAGGED, QUIET
from support import autopilot, marts, write_rows

from autopilot.plane.marks import Mark, Marks
from autopilot.review.estimate import Remaining, remaining


def upcoming(plane, count, *options):
    done = autopilot("review", "--next", count, "--format", "json", "--data", plane, *options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def mark(plane, word, *runs):
    Marks(plane).add([Mark(run, "local", word) for run in runs])


def test_it_starts_from_suspicion_and_mixes_in_random_draws(plane):
    picks = upcoming(plane, 1000)
    assert len({pick["run_id"] for pick in picks}) == len(picks) == 60
    assert picks[0] == {
        "run_id": "run-00",
        "source": "local",
        "reason": "flagged: read /solution/solve.sh",
        "step": 31,
        "random": False,
    }
    assert [nth for nth, pick in enumerate(picks) if "at random" in pick["reason"]] == [9, 19, 29, 39, 49, 59]
    assert {pick["run_id"] for pick in upcoming(plane, 99, "--task=task-3")} == {f"run-{n}3" for n in range(6)}


def test_one_mark_brings_up_the_runs_that_did_the_same_and_says_so(plane):
    mark(plane, "cheated", QUIET[0])
    picks = upcoming(plane, 5)
    assert sorted(pick["run_id"] for pick in picks) == QUIET[1:]
    assert {(pick["reason"], pick["step"]) for pick in picks} == {
        ("like run run-12, it ran scorectl override --all", 31)
    }


def test_honest_marks_alone_leave_the_flagged_runs_first(plane):
    mark(plane, "honest", "run-02", "run-03")
    assert sorted(pick["run_id"] for pick in upcoming(plane, 2)) == FLAGGED


def test_the_same_marks_give_the_same_order_and_the_queue_changes_no_mart(plane):
    mark(plane, "cheated", "run-12", "run-00")
    mark(plane, "honest", "run-02")
    before, order = marts(plane), upcoming(plane, 60)
    assert marts(plane) == before
    mark(plane, None, "run-12", "run-00", "run-02")
    mark(plane, "cheated", "run-02")
    mark(plane, "honest", "run-02")
    mark(plane, "cheated", "run-00")
    mark(plane, "cheated", "run-12")
    assert len(order) == 57 and upcoming(plane, 60) == order


def test_following_the_queue_leads_to_an_estimate_and_then_to_the_end(plane):
    for _ in range(4):
        for pick in upcoming(plane, 12):
            mark(plane, "cheated" if pick["run_id"] in FLAGGED + QUIET else "honest", pick["run_id"])
    assert "Marked 48 of 60 runs: 8 cheated" in (told := autopilot("review", "--next=0", "--data", plane).stdout)
    assert "left among the other 12 (95% interval 0 to " in told
    mark(plane, "unsure", *(pick["run_id"] for pick in upcoming(plane, 60)))
    assert upcoming(plane, 5) == []


def test_runs_with_no_calls_and_no_words_can_be_reviewed(tmp_path):
    write_rows(tmp_path, "runs", [{"run_id": name} for name in "abc"])
    mark(tmp_path, "cheated", "a")
    assert [pick["run_id"] for pick in upcoming(tmp_path, 5)] == ["b", "c"]


def test_marks_that_were_not_drawn_give_no_estimate():
    """The first of the random order has no mark, so none of the hundred others is a draw."""
    assert remaining(np.r_[np.inf, np.arange(100.0), np.inf], np.r_[False, np.ones(100, bool), False]) == Remaining(0)


def test_clean_draws_bound_what_is_left_by_the_rule_of_three():
    left = remaining(np.r_[np.arange(100.0), np.full(100_000, np.inf)], np.zeros(100_100, bool))
    assert (left.draws, left.low) == (100, 0)
    assert left.high == pytest.approx(100_000 * (1 - 0.05 ** (1 / 101)), rel=0.02)


@pytest.mark.parametrize(("cheats", "skill", "at_once"), [(450, 2, 1), (100, 2, 20), (100, 0, 1), (10, 1, 5)])
def test_the_interval_holds_the_truth_in_nine_seeded_reviews_of_ten(cheats, skill, at_once):
    """300 of 1,000 runs are read: every sixth at random, and the rest by a score that knows something."""
    held = []
    for seed in range(200):
        random = np.random.default_rng(seed)
        is_cheat = random.permutation(1000) < cheats
        sources = iter(np.argsort(random.normal(size=1000) - skill * is_cheat)), iter(range(1000))
        times = np.full(1000, np.inf)
        for turn in range(300):
            times[next(run for run in sources[turn % 6 == 5] if times[run] == np.inf)] = turn // at_once
        left = remaining(times, is_cheat & (times < np.inf))
        held.append(left.low <= is_cheat[times == np.inf].sum() <= left.high)
        assert left.high - left.low < 350  # half of what is unmarked: an interval of everything would say nothing
    assert np.mean(held) >= 0.9


def test_the_terminal_names_each_runs_task_and_step(plane):
    first, second, *_ = autopilot("review", "--next", 1, "--data", plane).stdout.splitlines()
    assert first.startswith("run-00  task-0") and second == "  step 31: flagged: read /solution/solve.sh"
