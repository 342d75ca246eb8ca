"""Times opening a large report in headless Chromium, against a report of one task. Exits 1 at 3 seconds or more.

python benchmarks/report.py [RUNS]
"""

import shutil
import statistics
import sys
import time
from pathlib import Path

import duckdb
from planes import CALLS_PER_RUN, write_samples
from playwright.sync_api import Browser, sync_playwright

from autopilot import connect
from autopilot.report.page import Request, write_report
from autopilot.warehouse.build import scratch_plane
from autopilot.warehouse.views import literal

TARGET_S, REPEATS = 3, 5
QUIET = "--disable-background-networking --disable-component-update --disable-sync --disable-quic --no-first-run"


def write_runs(plane: Path, samples: Path, runs: int) -> None:
    """Two variants with five trials a task. Outputs are whole, as they make most of a report's size."""
    keys = "'run-' || n as run_id, 'experiment' as source"
    tables = {
        "runs": f"""
            select {keys}, 'bench' as experiment_id, 'task-' || n // 10 as task_id, 'variant-' || n % 2 as variant,
                   n % 3 > 0 as verify_passed
            from range({runs}) as numbers(n)""",
        "spans": f"""
            with samples as (select *, row_number() over () - 1 as pick from {literal(samples)})
            select {keys}, 'tool.call' as kind, seq::varchar as span_id, seq, samples.* exclude (pick)
            from range({runs}) as numbers(n)
            cross join range({CALLS_PER_RUN}) as steps(seq)
            join samples on pick = hash(n * {CALLS_PER_RUN} + seq) % (select count(*) from samples)""",
    }
    for table, query in tables.items():
        (plane / table / "dt=unknown").mkdir(parents=True)
        duckdb.sql(query).to_parquet(str(plane / table / "dt=unknown/part-0.parquet"))


def open_seconds(browser: Browser, report: Path, runs: int) -> float:
    """From navigation until every run is in the page and a frame has been painted."""
    with browser.new_context() as context:
        page = context.new_page()
        start = time.perf_counter()
        page.goto(report.as_uri())
        page.evaluate("() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
        seconds = time.perf_counter() - start
        assert page.locator("a.run").count() == runs
    return seconds


def main(runs: int) -> int:
    with scratch_plane() as plane:
        print(f"{runs:,} runs of {CALLS_PER_RUN} calls, drawn from {write_samples(plane / 'samples.parquet')}")
        write_runs(plane, plane / "samples.parquet", runs)
        connect(plane).close()
        large, small = plane / "large.html", plane / "small.html"
        start = time.perf_counter()
        shown, omissions = write_report(plane, large, Request())
        print(f"Written in {time.perf_counter() - start:.1f} s, {large.stat().st_size / 1e6:.0f} MB.", *omissions)
        few, _ = write_report(plane, small, Request(tasks=["task-0"]))
        with sync_playwright() as driver:
            browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET.split())
            times = [(open_seconds(browser, large, shown), open_seconds(browser, small, few)) for _ in range(REPEATS)]
    slow, quick = map(statistics.median, zip(*times, strict=True))
    print(f"Opens in {slow:.2f} s (median of {REPEATS}): {slow / quick:.1f} times the {quick:.2f} s of {few} runs.")
    return int(slow >= TARGET_S)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 2000))
