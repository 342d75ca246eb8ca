"""The process in which the wrapper runs dbt. Its arguments are dbt's; if dbt fails, it prints the cause and exits 1."""

import gc
import os
import re
import shutil
import sys
from contextlib import suppress
from pathlib import Path

from autopilot.plane.location import locate
from autopilot.text import one_line
from autopilot.warehouse.build import STALE_ONLY
from autopilot.warehouse.freshness import PROJECT, fresh_commit
from autopilot.warehouse.session import building
from autopilot.warehouse.store import Warehouse

_PARSED = "partial_parse.msgpack"
# What dbt wraps around a cause: headings, macro call stacks, and the failing SQL.
_WRAPPING = re.compile(
    r"^\s*(?:(?:Runtime|Compilation|Database) Error\b.*|> (?:in|called by) .*|LINE \d+:.*|\^+)$", re.M
)


def main(arguments: list[str]) -> str | None:
    warehouse = Warehouse(locate())
    with building(warehouse):
        if STALE_ONLY in arguments:
            arguments.remove(STALE_ONLY)
            if fresh_commit(warehouse):  # another process built while this one waited
                return None
            print("Building the models…", file=sys.stderr)
        return _invoke(warehouse.root / "dbt", arguments)


def _invoke(folder: Path, arguments: list[str]) -> str | None:
    gc.disable()  # collecting takes a fifth of a small build's time, and finds next to nothing
    from dbt.cli.main import dbtRunner

    from autopilot.warehouse.dbt_plugin import Plugin

    folder.mkdir(exist_ok=True)
    os.chdir(folder)
    Plugin.wrapper_folder = folder
    if os.environ.get("AUTOPILOT_SPARK_MASTER", "local").startswith("local"):
        os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
    for stale in folder.glob("autopilot.duckdb*"):
        shutil.rmtree(stale) if stale.is_dir() else stale.unlink()
    # A parse of the project is the same for every plane, so many new planes can share one.
    parsed, shared = folder / _PARSED, Path(os.environ.get("AUTOPILOT_PARSE_CACHE") or folder / _PARSED)
    if shared.exists() and not parsed.exists():
        shutil.copy(shared, parsed)

    places = {"project-dir": PROJECT, "profiles-dir": PROJECT, "target-path": folder, "log-path": folder}
    options = [f"--{name}={path}" for name, path in places.items()] + ["--log-level=none", "--log-level-file=info"]
    outcome = dbtRunner().invoke([*arguments, *options, *["--no-write-json"] * (arguments[0] == "build")])
    if spark := sys.modules.get("pyspark.sql"):  # left to end with the process, a cluster logs pages of errors
        with suppress(RuntimeError):  # it never started
            spark.SparkSession.active().stop()
    if outcome.success:
        if not shared.exists():
            shutil.copy(parsed, shared)
        return None
    failures = [
        f"test {result.node.name} failed" if result.status == "fail" else result.message
        for result in getattr(outcome.result, "results", [])
        if result.status in ("error", "fail")
    ]
    cause = one_line(_WRAPPING.sub("", str(outcome.exception or next(iter(failures), "dbt failed"))), 500)
    return f"{cause} (log: {folder / 'dbt.log'})"


if __name__ == "__main__":
    # Only the cause may reach standard output, whatever dbt or Spark prints.
    report = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    try:
        failure = main(sys.argv[1:])
    except OSError as error:
        failure = str(error)
    except KeyboardInterrupt:
        failure = "it was interrupted"
    print(failure or "", file=report, flush=True)
    sys.exit(bool(failure))
