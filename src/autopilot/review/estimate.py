"""Estimates how many unmarked runs are cheats, from the runs that were drawn at random.

The runs stand in a fixed random order, and the draw is always the first that has no mark. So whatever else is marked,
each draw is a fair pick among the runs that were then unmarked, and the marks' times say which runs were drawn.
"""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

CONFIDENCE = 0.95
MIN_DRAWS = 10
_MAX_DRAWS = 2000  # the latest say most
_POINTS = 1000


@dataclass(frozen=True)
class Remaining:
    draws: int
    likely: int | None = None
    low: int | None = None
    high: int | None = None


def remaining(times: NDArray[np.float64], is_cheat: NDArray[np.bool_]) -> Remaining:
    """Both are in the random order. A run with no mark has an infinite time.

    If R cheats are left and F were found since a draw among U runs, that draw was a cheat with a chance of (R + F) / U.
    The interval holds the likeliest values of R, where all were equally likely before.
    """
    unmarked = int(np.isinf(times).sum())
    draws = _draws(times, is_cheat)
    if not unmarked or len(draws) < MIN_DRAWS:
        return Remaining(len(draws)) if unmarked else Remaining(len(draws), 0, 0, 0)
    pool, found_since, was_cheat = np.array(draws[-_MAX_DRAWS:]).T[:, :, None]
    left = np.unique(np.r_[: min(unmarked, 200), np.geomspace(1, unmarked, _POINTS).round()])
    chance = (left + found_since) / pool
    fit = np.log(np.where(was_cheat, chance, 1 - chance)).sum(axis=0)
    mass = np.exp(fit - fit.max()) * np.gradient(left)
    mass /= mass.sum()
    best_first = np.argsort(-fit)
    held = left[best_first[: np.searchsorted(mass[best_first].cumsum(), CONFIDENCE) + 1]]
    return Remaining(len(draws), int(left[np.searchsorted(mass.cumsum(), 0.5)]), int(held.min()), int(held.max()))


def _draws(times: NDArray[np.float64], is_cheat: NDArray[np.bool_]) -> list[tuple[int, int, bool]]:
    """For each draw: the runs that it was drawn from, the cheats since found among those, and whether it is one."""
    every, cheats = np.sort(times), np.sort(times[is_cheat])
    draws, now = [], -np.inf
    together: Counter[bool] = Counter()  # the draws so far that were marked at `now`
    for time, cheated in zip(times.tolist(), is_cheat.tolist(), strict=True):
        if time == np.inf:
            break
        if time >= now:
            pool = len(every) - int(every.searchsorted(now)) - together.total()
            draws.append((pool, len(cheats) - int(cheats.searchsorted(now)) - together[True], cheated))
            if time > now:
                now, together = time, Counter()
            together[cheated] += 1
    return draws
