"""The trend view's data: what `autopilot usage` would print, for every run that was asked for."""

from typing import Any

from duckdb import DuckDBPyConnection

from autopilot.text import printable
from autopilot.usage.formats import HEADINGS, group_name, summary, tokens_of, worded
from autopilot.usage.totals import GROUPS, TAG, Row, Scope, tag_keys, totals

_TAGS = 20


def trend_data(connection: DuckDBPyConnection, scope: Scope) -> dict[str, Any] | None:
    """None if no run has a date."""
    groups = [*GROUPS, *(TAG + key for key in tag_keys(connection, scope)[:_TAGS])]
    tables = {group: totals(connection, scope, [group]) for group in groups}
    if not any(row["day"] for row in tables["day"][1]):
        return None
    _, (whole,) = totals(connection, scope, [])
    return {
        "summary": summary(whole),
        "headings": HEADINGS,
        "tables": {
            printable(group): [_row(row, keys) for row in rows]
            for group, (keys, rows) in tables.items()
            if any(row[keys[-1]] is not None for row in rows)
        },
    }


def _row(row: Row, keys: list[str]) -> dict[str, Any]:
    """`values` and `unknown` go with `cells`: the figure to draw, and whether some of it is missing."""
    rates = [row[rate] for rate in ("test_rate", "finding_rate", "flagged_rate")]
    return {
        "name": printable(" ".join(group_name(row, key) for key in keys)),
        "isNamed": row[keys[-1]] is not None,
        "cells": worded(row),
        "values": [row["runs"], tokens_of(row), row["known_cost_usd"], *rates],
        "unknown": [False, row["runs_without_tokens"] > 0, row["runs_without_cost"] > 0, False, False, False],
    }
