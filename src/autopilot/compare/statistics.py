"""The statistics of task means. Nothing here knows what a metric is.

A few tasks that all differ alike do not show that every task would. They get the spread that they would have if one had
not changed, and the p of the exact sign test. Where no task differs, the spread is that of one changing wholly.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import comb, fsum, inf, sqrt
from statistics import fmean, variance

from scipy.special import stdtr, stdtrit

CONFIDENCE = 0.95
MIN_TASKS = 5  # for a gate, and for a claim in words


@dataclass(frozen=True)
class Estimate:
    """Means need one paired task, and an interval two. Where no task differs there is nothing to test, and no `p`."""

    tasks: int
    baseline: float | None = None
    candidate: float | None = None
    difference: float | None = None
    ci_low: float | None = None
    ci_high: float | None = None
    p: float | None = None

    def rises_by_over(self, margin: float = 0) -> bool:
        return self.ci_low is not None and _exceeds(self.ci_low, margin)

    def falls_by_over(self, margin: float = 0) -> bool:
        return self.ci_high is not None and _exceeds(-self.ci_high, margin)

    @property
    def direction(self) -> int:
        """1 or -1 if the interval shows a rise or a fall. A few tasks that agree show nothing."""
        return (self.rises_by_over() - self.falls_by_over()) * (self.tasks >= MIN_TASKS)

    def reversed(self) -> "Estimate":
        """With the baseline and the candidate changed round."""
        difference, low, high = (each and -each for each in (self.difference, self.ci_high, self.ci_low))
        return Estimate(self.tasks, self.candidate, self.baseline, difference, low, high, self.p)


@dataclass(frozen=True)
class Mean:
    """Of task means. An interval needs two."""

    mean: float
    ci_low: float | None = None
    ci_high: float | None = None


def mean_of(values: Sequence[float]) -> Mean:
    """With its t interval, for a figure that cannot be negative."""
    mean, n = fmean(values), len(values)
    if n == 1:
        return Mean(mean)
    margin = _critical(n) * sqrt(variance(values) / n)
    return Mean(mean, max(mean - margin, 0.0), mean + margin)


def rate_of(rates: Sequence[float], runs: int) -> Mean:
    """With Wilson's interval for as many independent runs as would vary as much as the tasks do.

    A t interval would shrink to a point for a variant that never cheats. Tasks that all agree count as one run each.
    The next task could be wholly different, so no interval rules out more than that of a rate of 0 or 1 would.
    """
    rate, n = fmean(rates), len(rates)
    if n == 1:
        return Mean(rate)
    spread = variance(rates) / n
    worth = min(max(rate * (1 - rate) / spread, n - 1), runs) if spread > 1e-12 else n
    t = _critical(n)
    centre, margin = rate + t**2 / (2 * worth), t * sqrt(rate * (1 - rate) / worth + t**2 / (4 * worth**2))
    low, high = (round((centre + sign * margin) / (1 + t**2 / worth), 12) + 0.0 for sign in (-1, 1))
    unseen = t**2 / (n + t**2)
    return Mean(rate, min(low, 1 - unseen), max(high, unseen))


def _critical(tasks: int, confidence: float = CONFIDENCE) -> float:
    return float(stdtrit(tasks - 1, (1 + confidence) / 2))


def paired(
    pairs: Sequence[tuple[float, float]], *, are_rates: bool = False, confidence: float = CONFIDENCE
) -> Estimate:
    """The mean of candidate less baseline over (baseline, candidate) pairs, with its t interval and two-sided p."""
    n = len(pairs)
    if n == 0:
        return Estimate(0)
    baseline, candidate = (fsum(side) / n for side in zip(*pairs, strict=True))
    differences = [after - before for before, after in pairs]
    mean = round(fsum(differences) / n, 12) + 0.0  # thirds that cancel leave 1e-17, and rounding can leave -0.0
    if n == 1:
        return Estimate(1, baseline, candidate, mean)
    error = sqrt(fsum((difference - mean) ** 2 for difference in differences) / (n - 1) / n)
    p: float | None
    if error > 1e-9 * abs(mean):
        p = 2 * float(stdtr(n - 1, -abs(mean) / error))
    else:
        # A few tasks that agree do not show that all would. They get the spread that they would have if one had not
        # changed (or, where none did, had changed wholly), and the p of the exact sign test.
        error = (abs(mean) or (1.0 if are_rates else abs(baseline))) / n
        p = 2.0 ** (1 - n) if mean else None
    margin = error * _critical(n, confidence)
    limit = 1.0 if are_rates else inf  # two rates cannot differ by more
    return Estimate(n, baseline, candidate, mean, max(mean - margin, -limit), min(mean + margin, limit), p)


def holm(p_values: Sequence[float | None]) -> list[float | None]:
    """Holm's step-down adjustment, over the values that exist."""
    ranked = sorted((p, place) for place, p in enumerate(p_values) if p is not None)
    adjusted: list[float | None] = [None] * len(p_values)
    highest = 0.0
    for rank, (p, place) in enumerate(ranked):
        adjusted[place] = highest = max(highest, min(1.0, p * (len(ranked) - rank)))
    return adjusted


def pass_at(k: int, passes: int, trials: int) -> float:
    """The chance that at least one of k trials, drawn without replacement, passed."""
    return 1 - comb(trials - passes, k) / comb(trials, k)


def pass_all(k: int, passes: int, trials: int) -> float:
    """The chance that all k did."""
    return comb(passes, k) / comb(trials, k)


def _exceeds(value: float, margin: float) -> bool:
    """A rise of exactly 20% is not over 20%, whichever way its last digits were rounded."""
    return value - margin > 1e-10 * max(1.0, margin)
