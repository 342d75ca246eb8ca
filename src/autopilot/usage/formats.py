"""Prints usage, and words its figures for the table and the report alike."""

import sys
from collections.abc import Sequence
from pathlib import Path

from autopilot.text import counted
from autopilot.usage.period import Period
from autopilot.usage.totals import FIGURES, Row, Scope, period_notes, read_groups, totals
from autopilot.warehouse.connection import open_fresh
from autopilot.warehouse.query import write_rows

HEADINGS = ["runs", "tokens", "cost", "ran tests", "with findings", "flagged"]


def print_usage(plane: Path, by: Sequence[str], period: Period, form: str) -> None:
    scope = Scope(period)
    with open_fresh(plane, "run_usage") as connection:
        keys, rows = totals(connection, scope, read_groups(connection, by))
        _, whole = totals(connection, scope, [])
        notes = period_notes(connection, scope)
    if form == "table":
        lines = ([*(group_name(row, key) for key in keys), row["runs"], *worded(row)[1:]] for row in rows)
        write_rows([*keys, *HEADINGS], lines, form, sys.stdout)
        for total in whole:
            print(summary(total))
    else:
        write_rows([*keys, *FIGURES], (list(row.values()) for row in rows), form, sys.stdout)
    for note in notes:
        print(f"note: {note}", file=sys.stderr)


def group_name(row: Row, key: str) -> str:
    if row[key] is None:
        return "(no date)" if key in ("day", "week") else "(none)"
    return str(row[key])


def tokens_of(row: Row) -> int | None:
    known = [row[key] for key in ("input_tokens", "output_tokens") if row[key] is not None]
    return sum(known) if known else None


def worded(row: Row) -> list[str]:
    """A cell for each of `HEADINGS`."""
    tokens, cost = tokens_of(row), row["known_cost_usd"]
    return [
        f"{row['runs']:,}",
        _beside_unknown(None if tokens is None else f"{tokens:,}", row["runs_without_tokens"]),
        _beside_unknown(None if cost is None else dollars(cost), row["runs_without_cost"]),
        *(percent(row[rate]) for rate in ("test_rate", "finding_rate", "flagged_rate")),
    ]


def dollars(cost: float) -> str:
    return "<$0.01" if 0 < cost < 0.005 else f"${cost:,.2f}"


def summary(total: Row) -> str:
    _, tokens, cost, *_ = worded(total)
    text = f"In all: {counted(total['runs'], 'run')}; tokens {tokens}; cost {cost}."
    if incomplete := total["incomplete_runs"]:
        text += f" The record of {counted(incomplete, 'run')} is incomplete, so the rates may be too low."
    return text


def _beside_unknown(known: str | None, runs: int) -> str:
    return " + ".join(filter(None, [known, f"unknown ({counted(runs, 'run')})" if runs else None]))


def percent(rate: float) -> str:
    """Only none reads 0%, and only all reads 100%."""
    return "<1%" if 0 < rate < 0.01 else ">99%" if 0.99 < rate < 1 else f"{rate:.0%}"
