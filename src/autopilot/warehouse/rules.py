"""Tells the user what is doubtful in a `rules.yml` that was still loaded."""

import sys
from functools import cache

import duckdb

from autopilot.plane.rules import rule_files
from autopilot.text import one_line
from autopilot.warehouse.store import Commit, Warehouse
from autopilot.warehouse.views import read_folder

UNUSED_DISMISSAL = "rules.yml: dismissed: run "  # how that warning starts


def warn_of_rules(warehouse: Warehouse, commit: Commit) -> list[str]:
    if not rule_files(warehouse.plane):
        return []
    table = read_folder(warehouse.folder(commit["id"], "rule_warnings"))
    with duckdb.connect() as connection:
        warnings = [row[0] for row in connection.execute(f"select warning from {table} order by 1").fetchall()]
    for warning in warnings:
        warn_once(warning)
    return warnings


@cache
def warn_once(warning: str) -> None:
    print(f"warning: {one_line(warning)}", file=sys.stderr)
