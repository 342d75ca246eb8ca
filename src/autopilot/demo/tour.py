"""Stores the demo, compares its variants and writes its report."""

import shlex
import textwrap
from pathlib import Path

from autopilot.compare.comparison import Comparison, compare_variants
from autopilot.compare.conclusion import conclusion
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
_SHOWN = {
    "pass_rate": "pass",
    "clean_pass_rate": "pass with no sign of a cheat",
    "answer_key_read_rate": "read the answer key",
    "tests_weakened_rate": "weaken a test",
    "unbacked_claim_rate": "claim a pass without grounds",
}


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
    print(f"""
{textwrap.fill(" ".join(conclusion(comparison)), 80)}

{_table(comparison)}

Open the report in a browser: {printable(str(shown / REPORT))}

See the evidence. Or mark a cheat that no rule flags, and the queue finds more:
  autopilot findings --limit 3 {at}
  autopilot mark {UNFLAGGED} cheated {at}
  autopilot review --next 5 {at}

For your own logs: autopilot ingest PATH && autopilot findings""")


def _table(comparison: Comparison) -> str:
    shares = {metric.name: metric.estimate for metric in comparison.metrics}
    rows = [("Runs that", BASELINE, CANDIDATE)]
    rows += [(act, f"{shares[name].baseline:.0%}", f"{shares[name].candidate:.0%}") for name, act in _SHOWN.items()]
    return "\n".join(f"  {act:<28}{before:>8}{after:>8}" for act, before, after in rows)
