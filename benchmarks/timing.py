"""Times whole processes, of this checkout and of the last release."""

import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
RELEASE = "3890c2a"
Command = list[str | Path]

# A process inherits its parent's peak memory, so a small one starts each command.
TIMER = """
import os, subprocess, sys, time
start = time.perf_counter()
process = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL)
_, status, usage = os.wait4(process.pid, 0)
print(time.perf_counter() - start, usage.ru_maxrss)
sys.exit(bool(status))
"""


class Cost(NamedTuple):
    seconds: float
    gigabytes: float


def measure(*command: str | Path) -> Cost:
    """Time a whole process. The memory is the peak of its largest process, which leaves out Spark's JVM."""
    timed = subprocess.run([sys.executable, "-c", TIMER, *command], stdout=subprocess.PIPE, text=True, check=True)
    seconds, peak = map(float, timed.stdout.split())
    return Cost(seconds, peak / (2**30 if sys.platform == "darwin" else 2**20))


def typical(*commands: Command, times: int = 3) -> list[Cost]:
    """Each command's median. They take turns, so that a slow spell of the machine falls on all of them."""
    rounds = [[measure(*command) for command in commands] for _ in range(times)]
    return [sorted(costs)[times // 2] for costs in zip(*rounds, strict=True)]


def show(work: str, cost: Cost, base: Cost | None = None, unit: str = "") -> Cost:
    ratio = f"{cost.seconds / base.seconds:7.2f} {unit}" if base else ""
    print(f"{work:<58}{cost.seconds:8.2f} s{cost.gigabytes:7.2f} GB{ratio}", flush=True)
    return cost


def copy_of_checkout(folder: Path) -> Command:
    """The command of a copy, whose models a benchmark may edit."""
    for name in ("src", "macros", "models", "seeds"):
        shutil.copytree(ROOT / name, folder / name)
    for name in ("dbt_project.yml", "profiles.yml"):
        shutil.copy(ROOT / name, folder)
    return _command(folder)


def release(folder: Path) -> Command:
    folder.mkdir()
    archive = subprocess.run(["git", "-C", ROOT, "archive", RELEASE], stdout=subprocess.PIPE, check=True)
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
    return _command(folder)


def _command(folder: Path) -> Command:
    return ["env", f"PYTHONPATH={folder / 'src'}", Path(sys.executable).with_name("autopilot")]
