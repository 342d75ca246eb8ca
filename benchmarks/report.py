"""Times opening and filtering a large report in headless Chromium, against a report of one task.
Exits 1 if it takes 3 seconds to open, or a filter 200 ms to answer.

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
from autopilot.warehouse.program import literal

OPEN_S, FILTER_S, REPEATS = 3, 0.2, 5
# Each is applied to all runs. The search that finds nothing reads every text.
CHOICES = [("variant", "variant-1"), ("verdict", "failed"), ("label", "test"), ("sort", "steps")]
SEARCHES = ["git commit", "no text has this"]
PAINTED = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"
QUIET = [
    "--disable-background-networking",
    "--disable-quic",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


def write_runs(plane: Path, samples: Path, runs: int) -> None:
    """Two variants with five trials a task. Outputs are whole, as they make most of a report's size.
    A run has a prompt of about 2,000 characters, and a reply of about 200 before each call and at its end."""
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
        "messages": f"""
            select {keys}, seq, if(seq = 0, 'user', 'assistant') as role, greatest(seq - 1, 0) as next_span_seq,
                   false as is_reasoning,
                   repeat('Made-up words, ' || n || ' and ' || seq || '. ', if(seq = 0, 80, 8)) as text
            from range({runs}) as numbers(n) cross join range({CALLS_PER_RUN} + 2) as messages(seq)""",
    }
    for table, query in tables.items():
        (plane / table / "dt=unknown").mkdir(parents=True)
        duckdb.sql(query).to_parquet(str(plane / table / "dt=unknown/part-0.parquet"))


def seconds(browser: Browser, report: Path, runs: int) -> list[float]:
    """Until a frame is painted: on opening the list of runs, then after each choice and each search."""
    with browser.new_context() as context:
        page = context.new_page()
        start = time.perf_counter()
        page.goto(f"{report.as_uri()}#tab=runs")
        page.evaluate(PAINTED)
        times = [time.perf_counter() - start]
        assert f"of {runs:,} runs" in page.inner_text("#count") and page.locator("a.run").count()
        timed = f"""async (change) => {{
            const start = performance.now();
            await go(change);
            await {PAINTED};
            return (performance.now() - start) / 1000;
        }}"""
        for key, value in CHOICES + [("q", words) for words in SEARCHES]:
            times.append(page.evaluate(timed, {key: value}))
            page.evaluate(timed, {key: None})
    return times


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
            browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
            times = [(seconds(browser, large, shown), seconds(browser, small, few)) for _ in range(REPEATS)]
    slow, quick = (list(map(statistics.median, zip(*each, strict=True))) for each in zip(*times, strict=True))
    names = ["open", *(f"{key}={value}" for key, value in CHOICES), *(f"search '{words}'" for words in SEARCHES)]
    print(f"Medians of {REPEATS}, and their ratios to a report of {few} runs:")
    for name, large_s, small_s in zip(names, slow, quick, strict=True):
        print(f"  {name:28}{1000 * large_s:6,.0f} ms {large_s / small_s:5.1f} times")
    return int(slow[0] >= OPEN_S or max(slow[1:]) >= FILTER_S)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 2000))
