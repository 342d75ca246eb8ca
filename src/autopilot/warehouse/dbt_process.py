"""The process in which the wrapper runs dbt. Its arguments are dbt's; if dbt fails, it prints the cause and exits 1."""

import gc
import json
import os
import re
import shutil
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from autopilot.streams import outlive_readers
from autopilot.text import one_line

# What dbt wraps around a cause: headings, macro call stacks, and the failing SQL.
_WRAPPING = re.compile(
    r"^\s*(?:(?:Runtime|Compilation|Database) Error\b(?:.*\((models/team/.*)\))?.*"
    r"|> (?:in|called by) .*|LINE \d+:.*|\^+)$",
    re.M,
)


def main(arguments: list[str]) -> str | None:
    gc.disable()  # collecting takes a fifth of a small build's time, and finds next to nothing
    from dbt.cli.main import dbtRunner

    if os.environ.get("AUTOPILOT_SPARK_MASTER", "local").startswith("local"):
        os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
    if "--target=spark" in arguments:
        _let_spark_run_python()
    options = ["--project-dir=.", "--profiles-dir=.", "--log-level=none", "--log-level-file=none"]
    outcome = dbtRunner().invoke([*arguments, *options])
    if spark := sys.modules.get("pyspark.sql"):  # left to end with the process, a cluster logs pages of errors
        with suppress(RuntimeError):  # it never started
            spark.SparkSession.active().stop()
    results = getattr(outcome.result, "results", [])
    if outcome.success:
        if arguments[0] == "compile":  # dbt would take a second to write its whole manifest, twice
            Path("target/nodes.json").write_text(json.dumps({r.node.unique_id: r.node.to_dict() for r in results}))
        return None
    failures = [result.message for result in results if result.status == "error"]
    cause = str(outcome.exception or next(iter(failures), "dbt failed"))
    return one_line(_WRAPPING.sub(lambda heading: f"{heading[1]}:" if heading[1] else "", cause), 500)


def _let_spark_run_python() -> None:
    """dbt-spark sends a Python model only to Databricks. Its session is in this process, so the model can run here."""
    from dbt.adapters.contracts.connection import AdapterResponse
    from dbt.adapters.spark.impl import SparkAdapter
    from pyspark.sql import SparkSession

    def submit(adapter: object, node: object, code: str) -> AdapterResponse:
        module: dict[str, Any] = {}
        exec(code.lstrip(), module)
        session = SparkSession.builder.getOrCreate()
        module["materialize"](module["model"](module["dbtObj"](session.table), session), session)
        return AdapterResponse(_message="OK")

    os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    setattr(SparkAdapter, "submit_python_job", submit)  # noqa: B010


def _end_with_the_wrapper() -> None:
    """Only the copy of the project needs tidying: the next build sweeps what was not committed."""
    os.read(0, 1)
    shutil.rmtree(os.environ["AUTOPILOT_WRAPPED"], ignore_errors=True)
    os._exit(1)


if __name__ == "__main__":
    threading.Thread(target=_end_with_the_wrapper, daemon=True).start()
    outlive_readers()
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
