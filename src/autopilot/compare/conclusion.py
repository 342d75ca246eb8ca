"""Says which variant to keep, or that the runs cannot tell, in a few plain words. The figures are in the table."""

from collections.abc import Iterator

from autopilot.compare.comparison import CLEAN_PASS_RATE, PASS_RATE, Comparison
from autopilot.compare.losses import Side
from autopilot.compare.statistics import MIN_TASKS, Estimate
from autopilot.compare.wording import amount, is_firm, name
from autopilot.text import counted

_WORDS = 80
_OPEN = "These runs cannot tell which variant to keep."


def conclusion(comparison: Comparison) -> list[str]:
    """The verdict, and then its grounds."""
    if not comparison.paired_tasks:
        return [_OPEN, "The variants have no task in common, so there is nothing to compare."]
    kept, doubt = _decide(comparison)
    verdict = f"Keep {name(kept.name)}." if kept else _OPEN
    needed = [*_passes(comparison), *_cheats(comparison), *_marks(comparison)]
    sign, cost = list(_commonest_sign(comparison)), list(_cost(comparison))
    choices = [" ".join(filter(None, [*needed, *rest])) for rest in ([*sign, doubt, *cost], [*sign, doubt], [doubt])]
    return [verdict, next((each for each in choices if len(f"{verdict} {each}".split()) < _WORDS), choices[-1])]


def _estimate(comparison: Comparison, metric: str) -> Estimate:
    return found.estimate if (found := comparison.metric(metric)) else Estimate(0)


def _decide(comparison: Comparison) -> tuple[Side | None, str]:
    """A variant is kept for more clean passes or for less cheating, if the other is not better at either."""
    clean, honesty = _estimate(comparison, CLEAN_PASS_RATE), comparison.cheating.reversed()
    shown = [each for each in (clean, honesty) if each.direction]
    if not shown:
        if comparison.paired_tasks < MIN_TASKS:
            return None, f"They share {counted(comparison.paired_tasks, 'task')}, and it takes at least {MIN_TASKS}."
        if not clean.tasks and comparison.metric(PASS_RATE):
            return None, "The logs are incomplete, so nothing shows that the passes are clean."
        gap = "Leaving cheats out, the gap" if _estimate(comparison, PASS_RATE).direction else "The gap"
        return None, f"{gap} could be chance." if clean.difference or honesty.difference else ""
    better, other = (comparison.baseline, comparison.candidate)[:: -shown[0].direction]
    if shown[0].direction != shown[-1].direction:
        return None, f"{name(better.name)} has more clean passes, but also cheats more."
    if not better.has_calls:
        return None, f"The logs of {name(better.name)} show no calls, so nothing shows how it worked."
    unseen = max(better.lost_runs - other.lost_runs, 0) + max(better.incomplete - other.incomplete, 0)
    if not unseen:
        return better, ""
    doubt = f"{name(better.name)} has {counted(unseen, 'more run')} with no result or an incomplete log"
    least_lead = max(min(abs(each.ci_low or 0), abs(each.ci_high or 0)) for each in shown)
    if unseen / better.runs >= least_lead:
        return None, f"But {doubt}, so its lead is in doubt. Run those again."
    return better, f"{doubt}, too few to undo its lead."


def _passes(comparison: Comparison) -> Iterator[str]:
    passes = _estimate(comparison, PASS_RATE)
    if passes.baseline is None or passes.candidate is None:
        yield "The logs do not say which runs passed."
        return
    sides = [(passes.baseline, comparison.baseline), (passes.candidate, comparison.candidate)]
    (higher, ahead), (lower, behind) = ((f"{rate:.0%}", side) for rate, side in sorted(sides, key=lambda e: -e[0]))
    if higher == lower:
        yield f"Both pass {higher} of runs."
    else:
        yield f"{name(ahead.name)} passes {higher} of runs, and {name(behind.name)} {lower}."


def _worse_first(comparison: Comparison) -> list[Side]:
    return sorted((comparison.baseline, comparison.candidate), key=lambda side: -len(side.cheats) / side.counted)


def _cheats(comparison: Comparison) -> Iterator[str]:
    worse, other = sides = _worse_first(comparison)
    if cheats := len(worse.cheats):
        whose = f"{name(other.name)}'s"
        theirs = f"{len(other.cheats):,} of {whose} {other.counted:,}" if other.cheats else f"none of {whose}"
        yield f"{cheats:,} of {name(worse.name)}'s {counted(worse.counted, 'run')} show{'s' * (cheats == 1)}"
        yield f"signs of cheating, and {theirs}."
    elif all(side.has_calls and side.incomplete < side.counted for side in sides):
        yield "Neither shows signs of cheating."


def _marks(comparison: Comparison) -> Iterator[str]:
    if marks := sum(bool(trial.mark) for trial in comparison.baseline.trials + comparison.candidate.trials):
        yield f"That includes a review of {counted(marks, 'run')}."


def _commonest_sign(comparison: Comparison) -> Iterator[str]:
    worse, _ = _worse_first(comparison)
    for sign, runs in worse.signs[:1]:
        # Among cheats that mostly reviewers found, the commonest flag is not the commonest cheat.
        if (act := comparison.in_short.get(sign)) and runs >= sum(not trial.signs for trial in worse.cheats):
            does = f"{name(worse.name)} {act}"
            yield f"Most often {does} ({runs:,} runs)." if runs > 1 else f"In one run {does}."


def _cost(comparison: Comparison) -> Iterator[str]:
    if (cost := comparison.metric("cost_usd")) and cost.estimate.direction and is_firm(cost):
        cheaper = comparison.candidate if cost.estimate.direction < 0 else comparison.baseline
        low, high = (amount(each, cost) for each in sorted([cost.estimate.baseline or 0, cost.estimate.candidate or 0]))
        yield f"{name(cheaper.name)} costs less: {low} a run against {high}."
