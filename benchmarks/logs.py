"""From real logs to findings, beside what it takes only to import them or to parse them."""

import shutil
import sys
from pathlib import Path
from statistics import median_low

import zstandard
from planes import CORPUS
from timing import Command, Cost, beside_release, measure, show

LOGS = CORPUS.with_name("ordinary")
ROUNDS = 3
ORJSON = """
import orjson, pathlib, sys
for path in pathlib.Path(sys.argv[1]).rglob("*.json*"):
    try:
        orjson.loads(data := path.read_bytes())
    except orjson.JSONDecodeError:
        for line in filter(None, data.splitlines()):
            orjson.loads(line)
"""
SCOUT = """
import asyncio, sys
from inspect_scout.sources import claude_code

async def main():
    assert [1 async for _ in claude_code(sys.argv[1])]

asyncio.run(main())
"""


def to_findings(autopilot: Command, plane: Path) -> Cost:
    shutil.rmtree(plane, ignore_errors=True)
    steps = [measure(*autopilot, *step, "--data", plane) for step in (["ingest", LOGS], ["findings"])]
    return Cost(sum(step.seconds for step in steps), max(step.gigabytes for step in steps))


def unpacked(folder: Path) -> dict[str, float]:
    """Writes the logs out, Claude Code's apart since Scout reads no others of them. Returns their megabytes."""
    sizes = {"claude-code": 0.0, "others": 0.0}
    for number, path in enumerate(sorted(LOGS.rglob("*.zst"))):
        with zstandard.open(path) as file:
            data = file.read()
        kind = "claude-code" if b'"parentUuid"' in data and path.stem.endswith(".jsonl") else "others"
        (folder / kind).mkdir(parents=True, exist_ok=True)
        sizes[kind] += (folder / kind / f"{number}-{path.stem}").write_bytes(data) / 1e6
    return sizes


def measure_logs(folder: Path, commands: dict[str, Command], scout: str | None) -> None:
    if not LOGS.is_dir():
        print(f"Logs to findings was not measured: there is no {LOGS}.")
        return
    rounds = [{side: to_findings(each, folder / "logs") for side, each in commands.items()} for _ in range(ROUNDS)]
    now, before = (median_low(each[side] for each in rounds) for side in ("now", "release"))
    sizes = unpacked(folder / "unpacked")
    beside_release(f"from {sum(sizes.values()):.0f} MB of logs to findings", now, before)
    show("orjson parsing them", measure(sys.executable, "-c", ORJSON, folder / "unpacked"), now, "of that")
    if scout:
        imported = measure(scout, "-c", SCOUT, folder / "unpacked/claude-code")
        show(f"Inspect Scout importing Claude Code's {sizes['claude-code']:.0f} MB of them", imported, now, "of that")
