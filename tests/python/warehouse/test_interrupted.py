"""A `forget` that dies half way, and output that nobody reads."""

import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pyarrow.parquet as pq
import pytest
import zstandard
from support import ROOT, autopilot

from autopilot import connect
from autopilot.ingest import ingest
from autopilot.ingest.storing.index import open_index
from autopilot.warehouse.build import build

LOGS = ROOT / "tests/fixtures/release-0.1.0/logs"
DYING = """
import os, signal, sys
from importlib import import_module
from autopilot.cli.main import main
module, function, how = sys.argv.pop().split(":")
setattr(import_module(module), function, lambda *_: os.kill(os.getpid(), getattr(signal, how)))
main()
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    plane = tmp_path_factory.mktemp("forget")
    ingest([LOGS], plane)
    build(plane)
    return plane


def holders(plane, text):
    """The plane's top folders that hold some text."""
    paths = [path for path in plane.rglob("*.parquet") if text in repr(pq.ParquetFile(path).read().to_pylist())]
    with open_index(plane) as index:
        indexed = any(text.encode() in zstandard.decompress(body) for body in index.column("select body from bodies"))
    return {path.relative_to(plane).parts[0] for path in paths} | ({"_ingest"} if indexed else set())


def interrupted(built, tmp_path, where):
    plane = shutil.copytree(built, tmp_path / "plane")
    assert holders(plane, "/srv/expected") == {"spans", "_ingest", "_warehouse"}
    died = subprocess.run([sys.executable, "-c", DYING, "forget", "peeks", "--data", plane, where])
    assert died.returncode and "_warehouse" in holders(plane, "/srv/expected")
    return plane


@pytest.mark.parametrize(
    ("where", "following"),
    [
        ("autopilot.ingest.forget:publish:SIGKILL", ["ingest", LOGS / "honest.jsonl"]),
        ("autopilot.warehouse.purge:purge:SIGINT", ["forget", "peeks"]),
        ("autopilot.warehouse.purge:purge:SIGKILL", ["preflight", "run", "--all", "--root", LOGS / "absent"]),
    ],
)
def test_the_next_command_finishes_a_forget_and_asking_again_is_no_error(built, tmp_path, where, following):
    plane = interrupted(built, tmp_path, where)
    done = autopilot(*following, f"--data={plane}")
    assert "Finished a `forget`" in done.stderr
    assert holders(plane, "zebra-answer") == holders(plane, "/srv/expected") == set()
    assert holders(plane, "third_party") == {"spans", "_ingest", "_warehouse"}
    assert autopilot("forget", "peeks", "--data", plane).returncode == 0
    assert autopilot("forget", "typo", "--data", plane).returncode == 2


def test_connecting_finishes_a_forget(built, tmp_path):
    plane = interrupted(built, tmp_path, "autopilot.ingest.forget:publish:SIGINT")
    assert connect(plane).sql("select run_id from run_details").fetchall() == [("honest",)]
    assert holders(plane, "/srv/expected") == set()


def unread(*arguments):
    """The exit code of a command whose output and errors go to a closed pipe."""
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "w") as closed:
        command = [Path(sys.executable).with_name("autopilot"), *arguments]
        return subprocess.run(command, stdout=closed, stderr=closed, timeout=300).returncode


def test_a_closed_pipe_changes_no_exit_code(tmp_path):
    case = ["preflight", "run", "--root", LOGS.parent / "suite", "--case", "count-books"]
    assert [unread(*case), unread(*case, "--seeded-bad"), unread(*case, "--all"), unread("--help")] == [0, 1, 2, 0]
    assert unread("ingest", LOGS, "--data", tmp_path) == 0
    # It builds first, which dbt's process announces, and must not then print for ever.
    assert unread("query", "from range(1000000000000)", "--format", "csv", "--data", tmp_path) == 0


def test_version():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert autopilot("--version").stdout == f"autopilot {version}\n"
