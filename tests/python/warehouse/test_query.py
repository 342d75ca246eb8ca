import csv
import io
import subprocess
import sys
import urllib.request
from pathlib import Path

import pytest
from support import autopilot, calls, program, query, write_rows

from autopilot.warehouse.build import build

NASTY = "=cmd() \x1b[31m[bold]red\x07"


@pytest.fixture(scope="module")
def plane(tmp_path_factory):
    plane = tmp_path_factory.mktemp("query")
    write_rows(plane, "runs", [{"run_id": "a", "cost_usd": 0.5}])
    write_rows(plane, "spans", calls("a", NASTY, "pytest") * 2)
    build(plane)
    return plane


def test_raw_tables_keep_copies_and_models_do_not(plane):
    for table, rows in {"SPANS": 4, "step_labels": 2, "test_cases": 0}.items():
        assert query(plane, f"select count(*) as n from {table}") == [{"n": rows}]


def test_json_keeps_types(plane):
    assert query(plane, "select by_label, cost_usd, wall_s, complete, 'nan'::double as x from process_metrics") == [
        {"by_label": {"test": 1, "other": 1}, "cost_usd": 0.5, "wall_s": None, "complete": False, "x": None}
    ]
    assert query(plane, "from excluded_runs") == []


def test_trace_text_stays_text_in_a_terminal_and_a_spreadsheet(plane):
    sql = "select tool_input, -1 as n from step_labels where idx = 0"
    assert "=cmd() \\x1b[31m[bold]red\\x07" in autopilot("query", sql, "--data", plane).stdout
    rows = list(csv.reader(io.StringIO(autopilot("query", sql, "--data", plane, "--format", "csv").stdout)))
    assert rows[1] == ["'=cmd() \\x1b[31m[bold]red\\x07", "-1"]


def test_a_fresh_query_does_not_import_dbt(plane):
    done = program(
        "flightdeck", "query", "from process_metrics", env={"FLIGHTDECK_DATA_URI": plane, "PYTHONPROFILEIMPORTTIME": 1}
    )
    assert "(1 row)" in done.stdout
    assert "duckdb" in done.stderr and "dbt" not in done.stderr and "Building" not in done.stderr


@pytest.mark.parametrize("sql", ["selec 1", "from nothing", " ", "select 'x'::int"])
def test_bad_sql_is_one_line(plane, sql):
    done = autopilot("query", sql, "--data", plane)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (2, "", 1)


def test_a_missing_plane_is_not_an_empty_one(tmp_path):
    done = autopilot("query", "from runs", "--data", tmp_path / "typo")
    assert done.returncode == 2 and "no data plane" in done.stderr
    assert not (tmp_path / "typo").exists()


@pytest.mark.slow
def test_docs_are_served_on_loopback(plane):
    command = [Path(sys.executable).with_name("autopilot"), "docs", "--port", "0", "--data", plane]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = next(word for line in server.stderr for word in line.split() if word.startswith("http"))
            assert address.startswith("http://127.0.0.1:")
            page = urllib.request.build_opener(urllib.request.ProxyHandler({})).open(address).read().decode()
        finally:
            server.terminate()
    assert "fix_loops" in page and "Example queries" in page
