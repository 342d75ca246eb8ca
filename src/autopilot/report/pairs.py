"""Chooses the comparisons that a report offers, and places their intervals on a plot."""

from itertools import islice, permutations
from typing import NamedTuple
from urllib.parse import quote

from duckdb import DuckDBPyConnection

from autopilot.compare.comparison import Comparison, Metric, compare
from autopilot.compare.experiment import check_variants, read_experiment, variant_names
from autopilot.errors import InputError
from autopilot.text import printable

_BASELINE_NAMES = ("baseline", "base", "control", "main", "before", "old")


class Plot(NamedTuple):
    """Percentages of the plot's width, with zero at 50."""

    low: float
    point: float
    high: float


def select_comparisons(
    connection: DuckDBPyConnection, experiment: str | None, baseline: str | None, candidate: str | None, most: int
) -> tuple[list[Comparison], list[str]]:
    """Every ordered pair of variants that fits, the pair that was asked for first; and a sentence if some do not."""
    if experiment is None:
        rows = connection.sql("""
            select experiment_id, list(distinct variant order by variant) from run_details
            where experiment_id is not null and variant is not null
            group by all having count(distinct variant) > 1 order by 1""").fetchall()
        variants: dict[str, list[str]] = {name: sorted(names, key=str.casefold) for name, names in rows}
    else:
        variants = {experiment: variant_names(connection, experiment)}
    if baseline is not None or candidate is not None:
        if len(variants) != 1:
            raise InputError("--baseline and --candidate need --experiment, to say whose variants they are.")
        ((name, known),) = variants.items()
        check_variants(name, known, baseline, candidate)

    ranked = []
    for name, known in variants.items():
        known.sort(key=lambda v: (v != baseline, v == candidate, v.casefold() not in _BASELINE_NAMES))
        known[1:] = sorted(known[1:], key=lambda variant: variant != candidate)
        ranked += [(rank, name, pair) for rank, pair in enumerate(islice(permutations(known, 2), most))]
    chosen = sorted(ranked)[:most]  # each experiment's first pair comes before any experiment's second

    comparisons = []
    for name in variants:
        if pairs := [pair for _, owner, pair in chosen if owner == name]:
            loaded = read_experiment(connection, name, {variant for pair in pairs for variant in pair})
            comparisons += [compare(loaded, *pair) for pair in pairs]
    possible = sum(len(known) * (len(known) - 1) for known in variants.values())
    omission = (
        f"Left out: {possible - most:,} of {possible:,} pairs of variants. "
        "--experiment, --baseline and --candidate choose the first."
    )
    return comparisons, [omission] * (possible > most)


def names_of(pair: Comparison) -> dict[str, str]:
    """Its variants as the page spells them, and the key by which an address names it."""
    names = [pair.experiment, pair.baseline.name, pair.candidate.name]
    key = "/".join(quote(name, safe="") for name in names)
    return {"key": key, "baseline": printable(names[1]), "candidate": printable(names[2])}


def plot(metric: Metric) -> Plot | None:
    """A rate's plot spans -1 to 1. Any other spans the larger mean each way, so that units do not matter."""
    estimate = metric.estimate
    if estimate.difference is None:
        return None
    span = 1 if metric.is_rate else max(abs(estimate.baseline or 0), abs(estimate.candidate or 0)) or 1
    values = (estimate.ci_low, estimate.difference, estimate.ci_high)
    shares = ((estimate.difference if value is None else value) / span for value in values)
    return Plot(*(round(50 + 50 * max(-1.0, min(1.0, share)), 2) for share in shares))
