"""Finds what a variant's failed runs do that its passing runs of the same task do not. It shows no cause."""

from collections.abc import Mapping
from dataclasses import dataclass
from statistics import fmean

from autopilot.compare.experiment import FINISHED, Trial
from autopilot.compare.outcomes import Graded
from autopilot.compare.statistics import Estimate, holm, paired

MIN_MIXED_TASKS = 3
UNFINISHED_RATE = "unfinished_rate"


@dataclass(frozen=True)
class Association:
    name: str
    kind: str
    estimate: Estimate  # with the passing runs as its baseline, and the failed runs as its candidate
    p_holm: float | None


@dataclass(frozen=True)
class Contrast:
    tasks: int = 0  # that the variant both passed and failed
    associations: tuple[Association, ...] = ()  # whose interval excludes zero, the clearest first


def contrast(runs: Graded, kinds: Mapping[str, str]) -> Contrast:
    mixed = [trials for trials in runs.values() if len({trial.passed for trial in trials}) == 2]
    tested = {UNFINISHED_RATE: "outcome", **kinds}
    estimates = {}
    for name, kind in tested.items():
        means = ([_mean(trials, passed, name, kind) for passed in (True, False)] for trials in mixed)
        pairs = [(passing, failed) for passing, failed in means if passing is not None and failed is not None]
        if len(pairs) >= MIN_MIXED_TASKS:
            estimates[name] = paired(pairs, are_rates=kind in ("outcome", "finding"))
    adjusted = holm([estimate.p for estimate in estimates.values()])
    shown = [
        Association(name, tested[name], estimate, p_holm)
        for (name, estimate), p_holm in zip(estimates.items(), adjusted, strict=True)
        if estimate.rises_by_over() or estimate.falls_by_over()
    ]
    return Contrast(len(mixed), tuple(sorted(shown, key=lambda each: each.estimate.p or 0)))


def _mean(trials: list[Trial], passed: bool, name: str, kind: str) -> float | None:
    values = (value_of(trial, name, kind) for trial in trials if trial.passed == passed)
    known = [value for value in values if value is not None]
    return fmean(known) if known else None


def value_of(trial: Trial, name: str, kind: str) -> float | None:
    if kind == "outcome":
        return None if trial.ending is None else trial.ending != FINISHED
    if trial.has_unrecorded_work and kind != "usage":
        return None
    return name.removesuffix("_rate") in trial.findings if kind == "finding" else trial.values.get(name)
