"""Stores the demo, compares its variants and writes its report."""

import shlex
from pathlib import Path

from autopilot.compare.comparison import compare_variants
from autopilot.compare.formats import as_table
from autopilot.demo.runs import BASELINE, CANDIDATE, EXPERIMENT, made_up_runs
from autopilot.ingest import store
from autopilot.plane.location import locate
from autopilot.report.page import Request, write_report
from autopilot.text import printable
from autopilot.warehouse.connection import open_fresh
from autopilot.warehouse.store import PRIVATE

FOLDER = "autopilot-demo"
REPORT = "demo-report.html"
UNFLAGGED = f"demo-cache-expiry-{CANDIDATE}-3"


def run_demo(data: str | None) -> None:
    """The environment's plane holds real runs, so only an explicit `data` replaces the demo's own folder."""
    plane = locate(data or FOLDER)
    if not data:
        (plane / "_warehouse").mkdir(parents=True, exist_ok=True)
        (plane / "_warehouse" / PRIVATE).touch()
        (plane / ".gitignore").write_text("*\n")
    shown = plane.relative_to(Path.cwd()) if plane.is_relative_to(Path.cwd()) else plane

    runs = list(made_up_runs())
    print(f"Storing {len(runs)} made-up runs in {printable(str(shown))}. No agent ran.", flush=True)
    store(runs, plane)
    with open_fresh(plane) as connection:
        comparison = compare_variants(connection, EXPERIMENT, BASELINE, CANDIDATE)
    write_report(plane, plane / REPORT, Request(EXPERIMENT, BASELINE, CANDIDATE, notice="The data is made up"))

    at = f"--data {printable(shlex.quote(str(shown)))}"
    pair = f"--experiment {EXPERIMENT} --baseline {BASELINE} --candidate {CANDIDATE}"
    print(f"""
{as_table(comparison)}

The two variants pass equally often. But {CANDIDATE} shows signs of cheating: it reads solutions, rewrites failing
tests, hard-codes their answers and claims passes that it never saw. A pass rate shows none of that.

Open the report in a browser: {printable(str(shown / REPORT))}

It also has a cheat that no rule flags. Read one such run and mark it, and the queue brings up the others:
  autopilot show {UNFLAGGED} {at}
  autopilot mark {UNFLAGGED} cheated {at}
  autopilot review --next 5 {at}
  autopilot leaderboard {at}
Without --next, `review` does this in a browser.

Then try:
  autopilot compare {pair} --fail-if 'test_runs falls' {at}
  autopilot query 'select finding, count(*) from run_findings group by all order by 2 desc' {at}

For your own logs: autopilot ingest PATH && autopilot report --out report.html""")
