"""Builds and queries large planes, each beside a floor measured in the same run. `make bench` runs it."""

import argparse
import os
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa
import pyarrow.parquet as pq
from planes import CALLS_PER_RUN, add_runs, write_samples
from timing import Cost, copy_of_checkout, measure, release, show, typical

AUTOPILOT = str(Path(sys.executable).with_name("autopilot"))
COPY = """
import duckdb, sys
duckdb.execute("copy (from read_parquet($1)) to $2 (format parquet, compression zstd)", sys.argv[1:])
"""
QUERIES = {
    "metrics by variant": "select variant, avg(tool_calls), avg(fix_loops) from process_metrics group by variant",
    "one run's steps": "select idx, label, tool_input from step_labels where run_id = 'run-' || md5('7') order by idx",
}
SHAPES = {
    "one run of {:,} calls": (100_000, lambda size: [f"pytest -k case{n} | tail" for n in range(size)]),
    "a command of {:,} characters": (1_000_000, lambda size: ["cd a; cat b | wc; " * (size // 18)]),
    "{:,} nested quotes and brackets": (10_000, lambda size: ["echo " + '"$(echo ' * size + ')"' * size]),
}


def build(plane: Path, *options: str) -> Cost:
    return measure(AUTOPILOT, "build", "--data", plane, *options)


def large_plane(plane: Path, samples: Path, millions: float, empty: Cost, options: argparse.Namespace) -> Cost:
    runs = int(millions * 1e6) // CALLS_PER_RUN
    add_runs(plane, samples, range(runs))
    size = f"{millions:g}M calls"
    copy = plane / "floor.tmp"
    floor = show(f"{size}: floor", *typical([sys.executable, "-c", COPY, plane / "spans/*/*.parquet", copy]))
    copy.unlink()
    if options.spark:
        show(f"{size}: full build on Spark", build(plane, "--target", "spark"), floor, "floors")
    elif options.memory and millions == max(options.millions):
        show(
            f"{size}: full build with --memory {options.memory}",
            build(plane, "--memory", options.memory),
            floor,
            "floors",
        )
    shutil.rmtree(plane / "_warehouse", ignore_errors=True)
    full = show(f"{size}: full build", build(plane), floor, "floors")

    with TemporaryDirectory(dir=plane.parent) as copied:
        released = ["env", f"AUTOPILOT_WAREHOUSE={copied}/warehouse", *release(Path(copied, "release")), "build"]
        measure(*released, "--data", plane.with_name("empty"))  # so that it too has compiled
        shutil.rmtree(Path(copied, "warehouse"))
        before = show(f"{size}: the release's full build", measure(*released, "--data", plane), floor, "floors")
        show(f"{size}: full build", full, before, "of the release's")

        edited = copy_of_checkout(Path(copied))
        finding = Path(copied, "models/findings/finding_stuck_loop.sql")
        finding.write_text(f"select * from ({finding.read_text()}) as found where idx >= {runs} - {runs}")
        rebuild = [*edited, "build", "--data", plane]
        show(f"{size}: rebuild after editing a finding", measure(*rebuild), floor, "floors")
        add_runs(plane, samples, range(runs, runs + 100), name="added")
        show(f"{size}: build after adding 100 runs", measure(*rebuild), empty, "empty builds")
    build(plane)
    (plane / "rules.yml").write_text("test_runners: [my-runner]")
    show(f"{size}: rebuild after adding a test runner", build(plane), floor, "floors")
    for name, sql in QUERIES.items():
        query, imports = typical(
            [AUTOPILOT, "query", sql, "--data", plane], [sys.executable, "-c", "import duckdb, typer"], times=21
        )
        show(f"{size}: query {name}", query, imports, "bare imports")
    shutil.rmtree(plane)
    return full


def awkward_shapes(plane: Path, empty: Cost) -> None:
    for name, (largest, commands) in SHAPES.items():
        for size in (largest // 2, largest):
            rows = [
                {"run_id": "r", "source": "local", "kind": "tool.call", "tool_kind": "shell", "span_id": str(seq)}
                | {"seq": seq, "tool_input": command}
                for seq, command in enumerate(commands(size))
            ]
            (plane / "spans/dt=unknown").mkdir(parents=True, exist_ok=True)
            pq.write_table(pa.Table.from_pylist(rows), plane / "spans/dt=unknown/part-0.parquet")
            show(name.format(size), build(plane), empty, "empty builds")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--millions", type=float, nargs="+", default=[1, 10], help="the sizes, in millions of calls")
    parser.add_argument("--memory", default="3GB", help="DuckDB's limit in the capped build; empty skips it")
    parser.add_argument("--spark", action="store_true", help="also build on a local Spark")
    options = parser.parse_args()
    os.environ.pop("AUTOPILOT_WAREHOUSE", None)
    with TemporaryDirectory(prefix="autopilot-bench-") as name:
        folder = Path(name)
        print(f"{os.cpu_count()} cores. Calls are drawn from {write_samples(folder / 'samples.parquet')}.")
        (folder / "empty").mkdir()
        empty = show("build of an empty plane", build(folder / "empty"))
        os.environ["XDG_CACHE_HOME"] = str(folder / "cache")
        shutil.rmtree(folder / "empty/_warehouse")
        show("the same, as this machine's first build", build(folder / "empty"))
        fulls = [
            large_plane(folder / "plane", folder / "samples.parquet", size, empty, options) for size in options.millions
        ]
        if len(fulls) > 1:
            show("largest full build", fulls[-1], fulls[0], "times the smallest")
        if not options.spark:
            awkward_shapes(folder / "empty", empty)


if __name__ == "__main__":
    main()
