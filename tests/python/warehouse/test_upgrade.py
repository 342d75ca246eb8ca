"""What commit 3890c2a stored opens whole, and gains today's defaults. The fixture's README says how it was made."""

import shutil
from contextlib import closing

import pytest
from ingest.made_up import says, table, write
from ingest.test_stored_messages import everything_in
from support import ROOT, preflight

from autopilot import connect
from autopilot.gateway.client import GatewayClient
from autopilot.gateway.server import Options, serving
from autopilot.gateway.setup import SetupFiles
from autopilot.ingest import ingest

RELEASED = ROOT / "tests/fixtures/release-3890c2a"
PASSWORD = "madeUp7Qz4Xk9Lp2Vb8Rt5W"
SESSION, TRIAL = "pf-70c6d1cfb724257c3b4e32e9", "lists-replay-1-68a012c32a76"


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(RELEASED, tmp_path / "copy")


def rows(plane, sql):
    with closing(connect(plane)) as connection:
        return connection.sql(sql).fetchall()


def test_the_plane_builds_as_it_is_and_the_next_ingest_mends_it_with_its_logs_gone(copy):
    plane = copy / "plane"
    described = "select run_id, experiment_id, variant, tags['team'], gaps from run_details where source = 'local'"
    before = rows(plane, f"{described} and task_id is null order by 1")
    assert before == [
        ("leaks", "autumn", "base", "library", []),
        ("long", "autumn", "base", "library", ["clipped_edit"]),
        ("quiet", None, None, None, []),
    ]
    assert rows(plane, "select count(*) from run_details") == [(6,)]
    assert PASSWORD in everything_in(plane)

    ingest(write(copy / "new.jsonl", [says([{"type": "text", "text": "Hello."}], 9, "new")]), plane)
    assert PASSWORD not in everything_in(plane)
    assert rows(plane, f"{described} and task_id is null and run_id <> 'new' order by 1") == before
    pair = "select variant, tool_calls from process_metrics where experiment_id = 'pair' order by 1"
    assert rows(plane, pair) == [("new", 1), ("old", 2)]
    assert rows(plane, "select run_id from run_details where messages_left_out order by 1") == [("new",), ("quiet",)]
    assert rows(plane, "select text from run_messages where run_id = 'leaks' and role = 'user'") == [("Ship it.",)]

    ingest(copy / "logs/talk", plane, messages=True)
    assert rows(plane, f"{described} and run_id = 'long'") == [("long", "autumn", "base", "library", [])]


def test_the_suite_is_tried_and_its_earlier_trials_are_kept(copy):
    done = preflight("try", "--case=lists", "--runner=replay", "--root", copy / "suite", "--data", copy / "plane")
    assert done.stdout.startswith("PASS  lists (replay)  1 of 1 trial passed\n"), done.stdout + done.stderr
    trials = [run for run in table(copy / "plane", "runs") if run["task_id"] == "lists"]
    found = sorted((run["experiment_id"], run["variant"].partition("@")[0], run["run_id"] == TRIAL) for run in trials)
    assert found == [("try", "cut", False), ("try", "replay", False), ("try/earlier", "replay", True)]


def test_the_ledger_keeps_its_result_and_loses_its_password(copy):
    assert PASSWORD.encode() in (copy / "gateway.db").read_bytes()
    with serving(SetupFiles(copy / "suite", copy / "gateway.yaml"), Options(copy / "gateway.db", None)) as (url, _):
        client = GatewayClient(url, "made-up")
        _, finish = client.call("/v1/agents/librarian/records", timeout=60)["records"]
        (call,) = client.call(f"/v1/sessions/{SESSION}/result", timeout=60)["tool_calls"]
        asked = {"agent": "librarian", "cases": [{"case": "count-books", "sessions": [SESSION]}]}
        assert client.call("/v1/preflight/score", asked, timeout=60)["passed"]
        assert not any(PASSWORD.encode() in path.read_bytes() for path in copy.glob("gateway.db*"))
    assert (finish["preflight"]["result"], call["args"]) == ("scripted", {"shelf": 4, "password": "[masked]"})
