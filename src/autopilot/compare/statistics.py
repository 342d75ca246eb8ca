"""The statistics of paired task means. Nothing here knows what a metric is."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import comb, fsum, inf, sqrt

from scipy.special import stdtr, stdtrit

CONFIDENCE = 0.95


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


def paired(pairs: Sequence[tuple[float, float]], *, are_rates: bool = False) -> Estimate:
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
    margin = error * float(stdtrit(n - 1, (1 + CONFIDENCE) / 2))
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
