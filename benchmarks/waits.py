"""How long someone at a terminal waits."""

import shutil
from pathlib import Path
from statistics import median_low

from planes import add_runs
from timing import ROOT, Command, Cost, beside_release, measure

RUNS, ROUNDS = 240, 5
SQL = "select variant, avg(tool_calls), avg(fix_loops) from process_metrics group by variant"
TRACE = ["--case", "coding-fix-the-code", "--trace", ROOT / "preflight/runs/traces/fix-good.jsonl"]


def one_round(autopilot: Command, folder: Path, samples: Path, number: int) -> dict[str, Cost]:
    plane, new = folder / "plane", folder / "new"
    suite = folder.parent / "release" / "preflight"  # which both sides can read
    query = [*autopilot, "query", SQL, "--data"]
    if not number:
        add_runs(plane, samples, range(RUNS))
        measure(*query, plane)
    add_runs(plane, samples, range(RUNS + number, RUNS + number + 1), name=f"added-{number}")
    shutil.rmtree(new, ignore_errors=True)
    add_runs(new, samples, range(5))
    after_a_run = measure(*query, plane)
    (plane / "rules.yml").write_text(f"dismissed: [{{run_id: run-{number}, finding: stuck_loop, reason: waits}}]")
    return {
        "query after one more run": after_a_run,
        "query after a dismissal": measure(*query, plane),
        "first query of a new plane of five runs": measure(*query, new),
        "preflight run --trace": measure(*autopilot, "preflight", "run", "--root", suite, *TRACE),
        "build with nothing changed": measure(*autopilot, "build", "--data", plane),
        "query with nothing changed": measure(*query, plane),
    }


def measure_waits(folder: Path, commands: dict[str, Command], samples: Path) -> None:
    rounds = [
        {side: one_round(command, folder / side, samples, number) for side, command in commands.items()}
        for number in range(ROUNDS)
    ]
    for work in rounds[0]["now"]:
        beside_release(work, *(median_low(each[side][work] for each in rounds) for side in ("now", "release")))
