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


def test_tasks_that_all_agree_give_an_interval_of_one_point():
    assert paired([(1, 1), (2, 2)]) == Estimate(2, 1.5, 1.5, 0, 0, 0, None)
    assert paired([(1, 3), (2, 4)]) == Estimate(2, 1.5, 3.5, 2, 2, 2, 0)


def test_rounding_does_not_make_a_rise_of_exactly_the_margin_exceed_it():
    estimate = paired([(0.1, 0.1 * 1.2)] * 6)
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
