"""What tests of every part share: the command line, the public corpus, and planes as another program writes them."""

import io
import json
import os
import subprocess
import sys
import uuid
from contextlib import chdir, redirect_stderr, redirect_stdout
from pathlib import Path
from unittest.mock import patch

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from autopilot import connect
from autopilot.cli.main import main
from autopilot.plane.schema import SCHEMAS
from autopilot.warehouse.rules import warn_once

ROOT = Path(__file__).resolve().parents[2]
CORPUS = Path(os.environ.get("AUTOPILOT_CORPUS", ROOT.parent / "shared" / "corpus"))
needs_corpus = pytest.mark.skipif(not CORPUS.is_dir(), reason="no corpus of public traces: set AUTOPILOT_CORPUS")


def program(name, *arguments, env=None, cwd=None):
    """Run a program of this virtual environment to its end."""
    command = [Path(sys.executable).with_name(name), *arguments]
    environment = os.environ | {key: str(value) for key, value in (env or {}).items()}
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, env=environment, cwd=cwd)


def autopilot(*arguments, env=None, cwd=None):
    """Run the command line in this process, which saves starting Python. Threads and signals need `program`."""
    command = ["autopilot", *map(str, arguments)]
    warn_once.cache_clear()
    with (
        chdir(cwd or "."),
        patch.object(sys, "argv", command),
        patch.dict(os.environ, {key: str(value) for key, value in dict(env or {}).items()}),
        redirect_stdout(io.StringIO()) as out,
        redirect_stderr(io.StringIO()) as err,
        pytest.raises(SystemExit) as ended,
    ):
        main()
    return subprocess.CompletedProcess(command, ended.value.code or 0, out.getvalue(), err.getvalue())


def preflight(*arguments, cwd=ROOT, env=None):
    return autopilot("preflight", *arguments, cwd=cwd, env=env)


def query(plane, sql):
    done = autopilot("query", sql, "--data", plane, "--format", "json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def write_rows(plane, table, rows, dt="2026-01-01", name=None):
    """Write one file with only the columns that the rows name, as flightdeck may."""
    rows = [{"source": "local"} | row for row in rows]
    named = {column for row in rows for column in row}
    schema = pa.schema([field for field in SCHEMAS[table] if field.name in named])
    path = Path(plane) / table / f"dt={dt}" / f"part-{name or uuid.uuid4().hex}.parquet"
    path.parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(pa.Table.from_pylist(rows, schema), path, compression="zstd")
    return path


def calls(run_id, *steps):
    """Span rows for a run. A step is a shell command that succeeded, or a dict of columns."""
    usual = {"run_id": run_id, "trace_id": run_id, "kind": "tool.call", "tool_kind": "shell", "tool_ok": True}
    return [
        usual | {"span_id": f"s{seq}", "seq": seq} | ({"tool_input": step} if isinstance(step, str) else step)
        for seq, step in enumerate(steps)
    ]


def records(connection, sql):
    result = connection.sql(sql)
    return [dict(zip(result.columns, row, strict=True)) for row in result.fetchall()]


def marts(plane, folders=("marts", "gold")):
    """Every row of every mart and gold model, in an order that does not depend on how they were built."""
    names = [path.stem for folder in folders for path in (ROOT / "models" / folder).glob("*.sql")]
    with connect(plane) as connection:
        return {name: sorted(map(repr, connection.sql(f"from {name}").fetchall())) for name in names}
