"""Measures `autopilot ingest` as a whole process, on distinct runs made from the corpus's Claude Code transcripts.

python benchmarks/ingest.py [CORPUS] [--gigabytes 1] [--small-logs 50000]
"""

import argparse
import os
import re
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import psutil

# What makes a run itself: the first part of each UUID, message and call ids, and the name that links sessions.
IDS = re.compile(rb'[0-9a-f]{8}(?=-[0-9a-f]{4}-[0-9a-f]{4}-)|(?<=msg_)\w{8}|(?<=toolu_)\w{8}|(?<="slug":")[\w-]{8}')
DATES = re.compile(rb'(?<="timestamp":")\d{4}-\d\d-\d\d')
DAYS = 20


class Measure(NamedTuple):
    wall: float
    cpu: float
    megabytes: float  # the most that the processes held at once, with the pages that they share counted for each


def make_logs(texts: list[bytes], folder: Path, copies: int) -> int:
    """Write distinct copies of some logs. Returns their size in bytes."""
    size = 0
    for number, text in enumerate(texts):
        between, ids = IDS.split(DATES.sub(b"\0", text)), IDS.findall(text)
        for copy in range(copies):
            renamed = {old: b"%08x" % (hash((old, copy)) % 16**8) for old in set(ids)}
            body = b"".join(piece + renamed[old] for piece, old in zip(between, ids, strict=False)) + between[-1]
            path = folder / f"project-{copy if len(texts) > 1 else copy // 1000}"
            path.mkdir(parents=True, exist_ok=True)
            dated = body.replace(b"\0", b"2026-03-%02d" % (1 + copy % DAYS))
            size += (path / f"{copy}-{number}.jsonl").write_bytes(dated)
    return size


def ingest(logs: Path, plane: Path) -> Measure:
    before, start, peak = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter(), 0
    command = [Path(sys.executable).with_name("autopilot"), "ingest", logs, "--data", plane, "--strict"]
    with psutil.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            try:
                peak = max(peak, sum(one.memory_info().rss for one in [process, *process.children(recursive=True)]))
                process.wait(0.1)
            except (psutil.TimeoutExpired, psutil.NoSuchProcess):
                continue
    wall, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    if process.returncode:
        sys.exit(f"ingest exited {process.returncode}")
    return Measure(wall, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, peak / 1e6)


def report(name: str, logs: Path, size: int, plane: Path, runs: int) -> None:
    import pyarrow.parquet as pq

    first, again = ingest(logs, plane), ingest(logs, plane)
    stored = sum(pq.read_metadata(path).num_rows for path in plane.glob("runs/*/*.parquet"))
    if stored != runs:
        sys.exit(f"{name}: {stored} runs were stored, not {runs}")
    print(
        f"{name}: {runs:,} runs, {size / 1e6:,.0f} MB in {first.wall:.1f} s (CPU {first.cpu:.1f} s) = "
        f"{size / 1e6 / first.wall:.0f} MB/s; {first.megabytes:.0f} MB of memory; "
        f"{len(list(plane.glob('*/dt=*/*.parquet')))} Parquet files; "
        f"unchanged again {again.wall:.2f} s (CPU {again.cpu:.2f} s) = {again.wall / first.wall:.1%}",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    beside = Path(__file__).resolve().parents[2] / "shared" / "corpus"
    parser.add_argument("corpus", type=Path, nargs="?", default=os.environ.get("AUTOPILOT_CORPUS", beside))
    parser.add_argument("--gigabytes", type=float, default=1.0)
    parser.add_argument("--small-logs", type=int, default=50_000)
    options = parser.parse_args()
    texts = [path.read_bytes() for path in sorted(options.corpus.glob("claude-code/*/projects/*/*.jsonl"))]
    if not texts:
        parser.error(f"{options.corpus} has no Claude Code transcripts")
    copies = int(options.gigabytes * 1e9 // sum(map(len, texts))) + 1
    small = b"".join(min(texts, key=len).splitlines(keepends=True)[:12])
    print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f} at the start")
    with tempfile.TemporaryDirectory() as scratch:
        for name, samples, most in (("large", texts, copies), ("small", [small], options.small_logs)):
            for number in (most // 10, most):
                if number:
                    logs, plane = (Path(scratch, f"{name}-{number}", what) for what in ("logs", "plane"))
                    size = make_logs(samples, logs, number)
                    report(f"{name} logs", logs, size, plane, number * len(samples))


if __name__ == "__main__":
    main()
