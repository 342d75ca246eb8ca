"""Times a review in headless Chromium: from the key that marks a run until the next run is painted.
The reviewer takes a quarter of a second to read, which is the least that the page allows between two marks.
Exits 1 if the median is 300 ms at 1,000 runs, or a second at 50,000.

python benchmarks/marking.py [RUNS...]
"""

import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path

from planes import CALLS_PER_RUN, add_runs, write_samples
from playwright.sync_api import Browser, sync_playwright
from report import PAINTED, QUIET

from autopilot import connect
from autopilot.plane.marks import Mark, Marks
from autopilot.warehouse.build import scratch_plane

TIMED, EARLIER_MARKS = 30, 300
PRESS = f"""async (key) => {{
    await new Promise((done) => setTimeout(done, PAUSE_MS));
    const [start, before] = [performance.now(), paneRun];
    document.body.dispatchEvent(new KeyboardEvent("keydown", {{ key, bubbles: true }}));
    while (isSaving) await new Promise((done) => setTimeout(done));
    await {PAINTED};
    if (!paneRun || paneRun === before) throw new Error(notice.words);
    return (performance.now() - start) / 1000;
}}"""
VIEWS = {"the list": {"tab": "runs"}, "a search": {"q": "git commit"}, "the summary": {"tab": "summary"}}
VISIT = f"""async (change) => {{
    const start = performance.now();
    await go({{ ...NO_PANE, ...change }});
    await {PAINTED};
    if (!byId("trouble").hidden) throw new Error(byId("trouble").textContent);
    return (performance.now() - start) / 1000;
}}"""


def seconds(browser: Browser, plane: Path) -> tuple[dict[str, float], list[float]]:
    """For each wait that comes once, and for each mark."""
    start = time.perf_counter()
    command = [Path(sys.executable).with_name("autopilot"), "review", "--data", plane]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            address, ready = server.stdout.readline(), time.perf_counter()
            page = browser.new_page()
            page.goto(address)
            page.click("#start")
            page.wait_for_selector(".panel .controls")
            waits = {"starting the server": ready - start, "opening a run": time.perf_counter() - ready}
            marks = [page.evaluate(PRESS, "chh"[nth % 3]) for nth in range(TIMED)]
            return waits | {name: page.evaluate(VISIT, view) for name, view in VIEWS.items()}, marks
        finally:
            server.kill()


def main(sizes: list[int]) -> int:
    first, is_slow = None, False
    for runs in sizes:
        with scratch_plane() as plane:
            origin = write_samples(plane / "samples.parquet")
            add_runs(plane, plane / "samples.parquet", range(runs))
            keys = connect(plane).sql(f"select run_id, source from run_details order by 1 limit {EARLIER_MARKS}")
            store = Marks(plane)
            for nth, key in enumerate(keys.fetchall()):
                store.add([Mark(*key, "honest" if nth % 3 else "cheated")])
            with sync_playwright() as driver:
                browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
                waits, marks = seconds(browser, plane)
        median = statistics.median(marks)
        first = first or median
        print(f"{runs:,} runs of {CALLS_PER_RUN} calls from {origin}, with {EARLIER_MARKS} marks already:")
        print("  " + ", ".join(f"{name} {wait:.1f} s" for name, wait in waits.items()))
        print(f"  a mark takes {1000 * median:.0f} ms, and at worst {1000 * max(marks):.0f} ms")
        print(f"  that is {median / first:.1f} times as long as at the first size")
        is_slow |= median >= (0.3 if runs <= 1000 else 1)
    return int(is_slow)


if __name__ == "__main__":
    sys.exit(main(list(map(int, sys.argv[1:])) or [1000, 50_000]))
