from itertools import combinations
from random import Random
from statistics import fmean

import pytest
from scipy import stats

from autopilot.compare.statistics import Estimate, holm, paired, pass_all, pass_at


@pytest.mark.parametrize("tasks", [2, 5, 40])
def test_the_interval_and_p_are_those_of_a_paired_t_test(tasks):
    random = Random(tasks)
    before, after = ([random.expovariate(0.1) for _ in range(tasks)] for _ in range(2))
    expected = stats.ttest_rel(after, before)
    estimate = paired(list(zip(before, after, strict=True)))
    assert (estimate.ci_low, estimate.ci_high) == pytest.approx(expected.confidence_interval(0.95))
    assert estimate.p == pytest.approx(expected.pvalue)
    assert estimate.difference == pytest.approx(fmean(after) - fmean(before))


def test_too_few_tasks_give_no_interval():
    assert paired([]) == Estimate(0)
    assert paired([(1, 3)]) == Estimate(1, 1, 3, 2)
    assert not paired([(1, 3)]).rises_by_over()


@pytest.mark.parametrize(
    "pairs", [[(1 / 3, 2 / 3)] * 5, [(0, 1 / 3), (1 / 3, 2 / 3), (2 / 3, 1), (0, 1 / 3), (2 / 3, 1)]]
)
def test_tasks_that_all_agree_get_the_width_of_one_that_did_not_change_and_the_sign_tests_p(pairs):
    estimate, one_unchanged = paired(pairs, are_rates=True), paired([(0, 0), *pairs[1:]], are_rates=True)
    assert estimate.ci_high - estimate.ci_low == pytest.approx(one_unchanged.ci_high - one_unchanged.ci_low)
    assert estimate.p == pytest.approx(stats.binomtest(5, 5).pvalue)


def test_five_tasks_that_all_fall_show_a_fall_and_five_that_do_not_change_show_no_equality():
    assert paired([(1, 0)] * 5, are_rates=True).falls_by_over()
    same = paired([(1, 1)] * 5, are_rates=True)
    assert (same.ci_low < -0.5, same.ci_high > 0.5, same.p) == (True, True, None)


def test_rounding_does_not_make_a_rise_of_exactly_the_margin_exceed_it():
    estimate = Estimate(6, ci_low=0.1 * 1.2 - 0.1 + 1e-17)
    assert not estimate.rises_by_over(0.1 * 0.2)
    assert estimate.rises_by_over(0.1 * 0.199)


def test_holm_steps_down_and_skips_what_was_not_tested():
    assert holm([0.04, None, 0.01, 0.03, 0.6]) == pytest.approx([0.09, None, 0.04, 0.09, 0.6])
    assert holm([0.7, 0.8]) == [1, 1]


@pytest.mark.parametrize("passes", range(6))
@pytest.mark.parametrize("k", [1, 2, 5])
def test_pass_at_k_and_pass_all_k_count_the_draws(passes, k):
    draws = list(combinations([True] * passes + [False] * (5 - passes), k))
    assert pass_at(k, passes, 5) == pytest.approx(fmean(map(any, draws)))
    assert pass_all(k, passes, 5) == pytest.approx(fmean(map(all, draws)))


def passes(random):
    chance = random.betavariate(1, 1)
    return lambda: random.random() < chance


def tool_calls(random):
    usual = random.lognormvariate(3, 0.7)
    return lambda: round(usual * random.lognormvariate(0, 0.5))


@pytest.mark.parametrize("tasks", [10, 20, 50])
@pytest.mark.parametrize("make_task", [passes, tool_calls])
def test_with_no_true_difference_intervals_cover_zero_95_times_in_100(make_task, tasks):
    random, experiments, covered = Random(1), 4000, 0
    for _ in range(experiments):
        trials = [make_task(random) for _ in range(tasks)]
        estimate = paired([tuple((trial() + trial() + trial()) / 3 for _ in range(2)) for trial in trials])
        covered += not (estimate.rises_by_over() or estimate.falls_by_over())
    print(f"{make_task.__name__}, {tasks} tasks: {covered / experiments:.1%}")
    assert 0.935 <= covered / experiments <= 0.97
