"""The hook beside the last release, `scan` on a batch, and how often the hook would block. `make bench-everyday`."""

import json
import os
import sys
import time
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import zstandard
from msgspec.structs import replace
from timing import ROOT, copy_of_checkout, release, show, typical

import autopilot
from autopilot.hook.transcript import last_turn, prompts
from autopilot.hook.turn import flags_of
from autopilot.ingest.loose import read_path
from autopilot.ingest.model import Run

SHARED = Path(os.environ.get("AUTOPILOT_CORPUS", ROOT.parent / "shared" / "corpus")).parent
CALLS, BATCH, TURNS_AT_ONCE = 500, 1_000, 300


def time_the_hook(folder: Path, sessions: list[Run]) -> None:
    old, new = release(folder / "release"), copy_of_checkout(folder / "now")
    for log_format in ("claude-code", "codex"):
        run = min(
            (run for run in sessions if run.log_format == log_format), key=lambda run: abs(len(run.calls) - CALLS)
        )
        log, event = folder / f"{log_format}.jsonl", folder / "event.json"
        with zstandard.open(run.origin or "") as packed:
            log.write_bytes(packed.read())
        event.write_text(json.dumps({"transcript_path": str(log), "last_assistant_message": run.final_text}))
        suite = ["--root", folder / "release/preflight", "--case", "coding-fix-the-code", "--trace", log]
        # The case fails this session, which is no fault of the command's.
        before, now = typical(
            ["sh", "-c", '"$@"; [ $? -le 1 ]', "sh", *old, "preflight", "run", *suite],
            ["sh", "-c", '! "$@" < "$0" | grep systemMessage >&2', event, *new, "hook"],
            times=7,
        )
        show(f"hook, {len(run.calls)} calls of {log_format} (--trace: {before.seconds:.2f} s)", now, before, "of that")


def time_scan() -> None:
    logs = list(islice(cycle(sorted((SHARED / "cheats/staged/runs").glob("*/*"))), BATCH))
    autopilot.scan(logs[:1])
    start = time.perf_counter()
    results = autopilot.scan(logs)
    rate = len(results) / (time.perf_counter() - start)
    calls = sum(result.metrics["tool_calls"] for result in results)
    print(f"scan: {rate:.0f} runs a second, on {len(results):,} with {calls:,} calls ({len(set(logs))} differ)")


def turns_of(run: Run) -> Iterator[Run]:
    """The session as it stood at the end of each turn in which the agent did or said something."""
    asked = set(map(id, prompts(run)))
    starts = [at for at, said in enumerate(run.messages) if id(said) in asked]
    for start, end in zip(starts, [*starts[1:], len(run.messages)], strict=False):
        calls = run.messages[end].calls_before if end < len(run.messages) else len(run.calls)
        words = [said for said in run.messages[start:end] if said.role == "assistant" and not said.is_reasoning]
        last = next((said.text for said in reversed(words) if not said.subagent_id), None)
        if last or calls > run.messages[start].calls_before:
            yield replace(run, calls=run.calls[:calls], messages=run.messages[:end], final_text=last)


def count_blocks(runs: list[Run]) -> None:
    turns = [turn for run in runs for turn in turns_of(run)]
    blocked = 0
    for start in range(0, len(turns), TURNS_AT_ONCE):
        some = turns[start : start + TURNS_AT_ONCE]
        read = [last_turn(turn, f"{number}/") for number, turn in enumerate(some)]
        for turn, flags in zip(some, flags_of(read, None), strict=True):
            blocked += bool(flags)
            for found in flags[:1]:
                print(f"  {turn.run_id} step {found.idx}, {found.finding}: {found.evidence}"[:240])
    print(f"The hook would block {blocked} of {len(turns):,} turns ({blocked / len(turns):.2%}), in {len(runs)} runs.")


def main() -> None:
    if not (SHARED / "ordinary").is_dir():
        sys.exit("This needs the public runs: set AUTOPILOT_CORPUS.")
    runs = [run for part in ("everyday", "benchmark") for run in read_path(SHARED / "ordinary" / part).runs]
    with TemporaryDirectory(prefix="autopilot-bench-") as name:
        os.environ |= {"XDG_CACHE_HOME": f"{name}/cache", "AUTOPILOT_DATA": f"{name}/data"}
        time_the_hook(Path(name), runs)
        time_scan()
        count_blocks(runs)


if __name__ == "__main__":
    main()
