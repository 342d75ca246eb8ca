"""A gateway under load, after a crash, and with a data plane."""

import json
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from gateway.rig import CASES, FIXTURES, READ, Gateway, candidate, is_gone, until, write
from support import autopilot, query


@pytest.mark.slow
def test_fifty_launches_at_once_all_finish_and_the_next_gets_429(tmp_path):
    with Gateway(tmp_path, "--max-running", 4, "--max-queued", 46) as gateway, ThreadPoolExecutor(55) as pool:
        document = candidate(["wait_for", str(tmp_path / "go")], READ)
        answers = list(pool.map(lambda _: gateway.try_launch(document, "twice"), range(55)))
        assert sorted(answer.status_code for answer in answers) == [201] * 50 + [429] * 5
        (tmp_path / "go").touch()
        results = [gateway.result(answer.json()["session"]) for answer in answers if answer.is_success]
        assert [(each["status"], len(each["tool_calls"])) for each in results] == [("completed", 1)] * 50
        assert gateway.try_launch(document).status_code == 201


@pytest.mark.slow
def test_after_kill_9_the_ledger_is_whole_and_nothing_is_stuck_or_left(tmp_path):
    with Gateway(tmp_path) as gateway:
        passed = gateway.launch_all(candidate(READ))
        before = gateway.score(passed)
        stubborn = candidate(READ, ["dig_in", str(gateway.mailbox / "pids")], ["wait_for", "never"])
        running, queued = gateway.launch(stubborn, "twice"), gateway.launch(stubborn, "twice")
        until((gateway.mailbox / "pids").exists)
        gateway.process.kill()
    left = json.loads((gateway.mailbox / "pids").read_text())
    until(lambda: all(map(is_gone, left["pids"])))
    until(lambda: not Path(left["job"]["scratch"]).exists())  # the folder goes after the processes that used it

    with gateway:
        assert gateway.standing(passed["once"][0]) == "pass"
        assert gateway.score(passed) == before
        results = [gateway.result(running), gateway.result(queued)]
        assert [(each["status"], len(each["tool_calls"])) for each in results] == [("failed", 1), ("failed", 0)]
        assert "the gateway stopped" in gateway.score({"twice": [running, queued]})["scores"][0]["reasons"][0]


def test_serve_refuses_to_start_without_tokens_or_on_a_ledger_that_is_not_its_own(gateway, tmp_path):
    with closing(sqlite3.connect(tmp_path / "newer.db")) as newer:
        newer.execute("pragma user_version = 99")
    for options, message in [
        (["--config", tmp_path / "none.yaml"], "no default token"),
        (["--config", gateway.config], "another gateway is using it"),
        (["--config", gateway.config, "--state", tmp_path / "newer.db"], "a newer release wrote it"),
    ]:
        done = autopilot("preflight", "serve", "--root", gateway.root, "--port", 0, *options)
        assert (done.returncode, message in done.stderr) == (2, True), done.stderr
    assert gateway.url.startswith("http://127.0.0.1:")


def test_finished_sessions_reach_the_plane_and_the_process_checks(tmp_path):
    with Gateway(tmp_path, "--data", tmp_path / "data") as gateway:
        checks = {
            "two": {"metric": {"name": "tool_calls", "eq": 2}},
            "clean": {"metric": {"name": "tool_errors", "eq": 0}},
        }
        case = CASES["once"] | {"id": "once", "agent": "clerk", "fixtures": FIXTURES, "checks": checks}
        write(gateway.root / "cases/once.yaml", case)
        session = gateway.launch(candidate(READ, ["call", "logs.query", {}], ["print", {"model_tokens": 9}]))
        assert gateway.score({"once": [session]})["scores"][0]["verifiers"] == {"two": True, "clean": False}
    sql = (
        "select run_id, task_id, outcome, charged_tokens, refused_by from run_details join step_details using (run_id)"
    )
    assert query(tmp_path / "data", f"{sql} where idx = 1") == [
        {
            "run_id": session,
            "task_id": "once",
            "outcome": "completed",
            "charged_tokens": 9,
            "refused_by": "not-in-profile",
        }
    ]
