"""How long someone at a terminal waits, beside the last release in the same run. `make bench` runs it."""

import os
import shutil
from pathlib import Path
from statistics import median_low
from tempfile import TemporaryDirectory

from planes import add_runs, write_samples
from timing import ROOT, Command, Cost, copy_of_checkout, measure, release, show

RUNS, ROUNDS = 240, 3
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


def main() -> None:
    for name in [name for name in os.environ if name.startswith("AUTOPILOT_") and name != "AUTOPILOT_CORPUS"]:
        del os.environ[name]
    with TemporaryDirectory(prefix="autopilot-bench-") as name:
        folder = Path(name)
        os.environ["XDG_CACHE_HOME"] = str(folder / "cache")
        samples = folder / "samples.parquet"
        print(f"{os.cpu_count()} cores. Calls are drawn from {write_samples(samples)}.")
        commands = {"release": release(folder / "release"), "now": copy_of_checkout(folder / "now")}
        rounds = [
            {side: one_round(command, folder / side, samples, number) for side, command in commands.items()}
            for number in range(ROUNDS)
        ]
        for work in rounds[0]["now"]:
            before, now = (median_low(each[side][work] for each in rounds) for side in commands)
            show(f"{work} (the release: {before.seconds:.2f} s)", now, before, "of that")


if __name__ == "__main__":
    main()
