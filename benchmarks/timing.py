"""Times whole processes, of this checkout and of the last release."""

import os
import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import psutil

ROOT = Path(__file__).resolve().parents[1]
RELEASE = "3890c2a"
Command = list[str | Path]


class Cost(NamedTuple):
    seconds: float
    gigabytes: float  # the most that all its processes held at once, looked at five times a second


def measure(*command: str | Path) -> Cost:
    """Time a whole process."""
    start, held, ended = time.perf_counter(), [0], threading.Event()
    process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)

    def look() -> None:
        while not ended.wait(0.2):
            with suppress(psutil.Error):
                held.append(sum(each.memory_info().rss for each in [process, *process.children(recursive=True)]))

    threading.Thread(target=look, daemon=True).start()
    _, complaints = process.communicate()
    ended.set()
    if process.returncode:
        sys.exit(f"{command} failed: {complaints}")
    return Cost(time.perf_counter() - start, max(held) / 1e9)


def typical(*commands: Command, times: int = 3) -> list[Cost]:
    """Each command's median. They take turns, so that a slow spell of the machine falls on all of them."""
    rounds = [[measure(*command) for command in commands] for _ in range(times)]
    return [sorted(costs)[times // 2] for costs in zip(*rounds, strict=True)]


def show(work: str, cost: Cost, base: Cost | None = None, unit: str = "") -> Cost:
    ratio = f"{cost.seconds / base.seconds:7.2f} {unit}" if base else ""
    print(f"{work:<62}{cost.seconds:8.2f} s{cost.gigabytes:7.2f} GB{ratio}", flush=True)
    return cost


def beside_release(work: str, now: Cost, before: Cost) -> Cost:
    return show(work, now, before, f"of the release's {before.seconds:.2f} s")


@contextmanager
def both_versions() -> Iterator[tuple[Path, dict[str, Command]]]:
    """A folder with a copy of each, which has compiled its models, and their commands."""
    for name in [name for name in os.environ if name.startswith("AUTOPILOT_") and name != "AUTOPILOT_CORPUS"]:
        del os.environ[name]
    with TemporaryDirectory(prefix="autopilot-bench-") as name:
        folder = Path(name)
        os.environ["XDG_CACHE_HOME"] = str(folder / "cache")
        commands = {"release": release(folder / "release"), "now": copy_of_checkout(folder / "now")}
        for side, command in commands.items():
            (folder / side / "empty").mkdir()
            measure(*command, "build", "--data", folder / side / "empty")
        yield folder, commands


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
    return [
        "env",
        f"PYTHONPATH={folder / 'src'}",
        f"XDG_CACHE_HOME={folder / 'cache'}",
        Path(sys.executable).with_name("autopilot"),
    ]
