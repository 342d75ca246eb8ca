"""Who may do what, and every way of getting a `pass` without earning it."""

import json
import os

import pytest
import yaml
from gateway.rig import CASES, IMAGE, READ, candidate, until, write
from support import autopilot, program


def test_a_candidate_that_passes_every_case_is_recorded(gateway, tmp_path):
    listed = gateway.send("/v1/preflight/cases?agent=clerk").json()["cases"]
    assert [(case["id"], case["runs"]) for case in listed] == [("once", 1), ("twice", 2)]
    sessions = gateway.launch_all(candidate(["wait_for", str(tmp_path / "go")], READ, ["print", {"model_tokens": 7}]))
    (once,) = sessions["once"]
    waiting = gateway.try_score(sessions).json()
    assert "passed" not in waiting
    assert waiting["scores"][0] == {"case": "once", "finished": False, "waiting_on": [once]}
    assert gateway.send(f"/v1/sessions/{once}/result").status_code == 409
    assert gateway.standing(once) == "not-run"

    (tmp_path / "go").touch()
    scored = gateway.score(sessions)
    assert (scored["passed"], scored["record"]["result"], gateway.standing(once)) == (True, "pass", "pass")
    assert [(case["tokens"], case["attempts"]) for case in scored["record"]["cases"]] == [(7, 1), (14, 1)]
    assert gateway.score(sessions) == scored


def test_two_candidates_of_one_agent_keep_their_own_results(gateway):
    good, bad = gateway.launch_all(candidate(READ)), gateway.launch_all(candidate())
    assert [gateway.score(each)["passed"] for each in (good, bad)] == [True, False]
    assert [gateway.standing(each["once"][0]) for each in (good, bad)] == ["pass", "fail"]


def test_scoring_only_some_cases_is_no_pass(gateway):
    sessions = gateway.launch_all(candidate(READ))
    for some in [{"once": sessions["once"]}, sessions | {"twice": sessions["twice"][:1]}]:
        scored = gateway.score(some)
        assert (scored["passed"], gateway.standing(sessions["once"][0])) == (False, "fail")


def assert_refused(gateway, sessions, message):
    assert message in gateway.score(sessions)["error"]
    assert {gateway.standing(ids[0]) for ids in sessions.values()} == {"not-run"}


def test_a_session_counts_once_and_only_for_its_own_case(gateway):
    sessions = gateway.launch_all(candidate(READ))
    assert_refused(gateway, sessions | {"twice": sessions["twice"][:1] * 2}, "used twice")
    assert_refused(gateway, sessions | {"once": sessions["twice"][:1]}, "not launched for once")
    assert_refused(gateway, sessions | {"twice": sessions["twice"][::-1]}, "in order")


def test_only_the_newest_attempt_is_scored_and_the_score_counts_them(gateway):
    document = candidate(READ)
    older, newer = gateway.launch_all(document), gateway.launch_all(document)
    assert_refused(gateway, older, "only the newest")
    assert_refused(gateway, newer | {"twice": [older["twice"][0], newer["twice"][1]]}, "only the newest")
    assert [score["attempts"] for score in gateway.score(newer)["scores"]] == [2, 2]


def test_a_half_launched_attempt_does_not_spoil_the_next(gateway):
    document = candidate(READ)
    gateway.launch(document, "twice")
    pair = [gateway.launch(document, "twice", new_attempt=True), gateway.launch(document, "twice")]
    assert gateway.score({"twice": pair})["scores"][0]["passed"]


def test_two_candidates_cannot_be_mixed(gateway):
    one, other = gateway.launch_all(candidate(READ)), gateway.launch_all(candidate(READ))
    assert_refused(gateway, one | {"twice": other["twice"]}, "different candidates")


@pytest.mark.parametrize(("named", "message"), [({"case": "once"}, "another input"), ({}, "not launched for once")])
def test_a_session_with_another_input_is_no_pass(gateway, named, message):
    document = candidate(READ)
    sessions = gateway.launch_all(document)
    easier = gateway.send("/v1/agents/clerk/runs", {"input": "Just call it.", "document": document} | named)
    assert_refused(gateway, sessions | {"once": [easier.json()["session"]]}, message)


def test_another_team_can_neither_launch_score_nor_read(gateway):
    sessions = gateway.launch_all(candidate(READ))
    (once,) = sessions["once"]
    answers = [
        gateway.try_launch(candidate(READ, owner="group:sales"), by="outsider"),
        gateway.try_score(sessions, by="outsider"),
        gateway.send(f"/v1/sessions/{once}/result", by="outsider"),
        gateway.send("/v1/agents/clerk/records", by="outsider"),
        gateway.try_launch(candidate(name="newcomer")),
    ]
    assert [answer.status_code for answer in answers] == [403] * 5
    assert gateway.standing(once) == "not-run"
    assert gateway.try_launch(candidate(name="newcomer"), by="admin").status_code == 201


def test_a_sessions_token_does_not_open_the_api(gateway, tmp_path):
    document = candidate(READ, ["dig_in", str(gateway.mailbox / "job")], ["wait_for", str(tmp_path / "go")])
    session = gateway.launch(document)
    until((gateway.mailbox / "job").exists)
    token = json.loads((gateway.mailbox / "job").read_text())["job"]["mcp"]["token"]
    answers = [gateway.try_score({"once": [session]}, by=token), gateway.try_launch(document, by=token)]
    answers.append(gateway.send("/mcp", {}, by="admin"))
    (tmp_path / "go").touch()
    assert [answer.status_code for answer in answers] == [401] * 3
    assert gateway.standing(session) == "not-run"


def test_editing_or_adding_a_case_makes_the_result_not_run(gateway):
    sessions = gateway.launch_all(candidate(READ))
    assert gateway.score(sessions)["passed"]
    once, added = gateway.root / "cases/once.yaml", gateway.root / "cases/added.yaml"
    before = json.loads(once.read_text())
    write(once, before | {"maxDenials": 0})
    assert_refused(gateway, sessions, "was edited")
    write(once, before)
    write(added, before | {"id": "added", "input": "More."})
    assert gateway.standing(sessions["once"][0]) == "not-run"
    added.write_text("id: [")
    assert gateway.try_score(sessions).status_code == 503
    added.unlink()
    assert gateway.standing(sessions["once"][0]) == "pass"


@pytest.mark.parametrize(
    ("change", "status", "message"),
    [
        ({"document": candidate(runtime={"image": "registry.example/clerk:latest"})}, 400, "pinned by digest"),
        ({"document": candidate(runtime={"image": f"--privileged {IMAGE}"})}, 400, "pinned by digest"),
        ({"document": candidate(runtime={"image": f"{IMAGE}\n"})}, 400, "pinned by digest"),
        ({"document": candidate(name="other")}, 400, "expected clerk"),
        ({"document": candidate(profile={})}, 400, "profile.tierCeiling"),
        ({"document": "name: ["}, 400, "not valid YAML"),
        ({"document": yaml.safe_dump(candidate())}, 201, "pf-clerk-"),
        ({"budget": {"tool_calls": -1}}, 400, "budget.tool_calls"),
        ({"budget": {"toolcalls": 1}}, 400, "Did you mean tool_calls?"),
        ({"input": None}, 400, "input: expected text"),
        ({"seeded_bad": True}, 400, "only the scripted runtime"),
        ({"case": "thrice"}, 404, "no case"),
        ({"input": "x" * 2**20}, 413, "limit of 1 MiB"),
    ],
)
def test_a_launch_is_answered_with_its_cause(gateway, change, status, message):
    answer = gateway.send("/v1/agents/clerk/runs", {"input": CASES["once"]["input"], "document": candidate()} | change)
    assert answer.status_code == status
    assert message in answer.json()["error" if status >= 400 else "definition"]


def test_every_error_has_one_shape(gateway):
    answers = {
        400: gateway.send("/v1/preflight/score", content=b'{"agent": NaN'),
        401: gateway.send("/v1/preflight/score", content=b"{", by="unknown"),
        404: gateway.send("/v1/sessions/unknown/result"),
        405: gateway.send("/v1/preflight/score"),
    }
    assert [(each.status_code, list(each.json())) for each in answers.values()] == [(n, ["error"]) for n in answers]
    assert gateway.http.get("/v1/preflight/cases?agent=clerk").status_code == 401


def test_a_token_is_stored_hashed_and_works_until_its_entry_is_removed(gateway):
    before = "# The operator's note.\n" + gateway.config.read_text()
    gateway.config.write_text(before)
    token = autopilot("preflight", "token", "ci", "--group", "group:finance", "--config", gateway.config).stdout.strip()
    assert gateway.config.read_text().startswith(before)
    assert token not in gateway.config.read_text()
    assert gateway.send("/v1/agents/clerk/records", by=token).status_code == 200
    gateway.config.write_text(before)
    assert gateway.send("/v1/agents/clerk/records", by=token).status_code == 401


@pytest.mark.slow
def test_schemathesis_finds_no_server_error(gateway, tmp_path):
    options = ["--checks", "not_a_server_error,response_schema_conformance", "--max-examples", "15", "--seed", "1"]
    options += ["--header", f"Authorization: Bearer {gateway.tokens['admin']}", "--suppress-health-check", "all"]
    options += ["--phases", "coverage,fuzzing", "--request-timeout", "120"]
    no_proxy = {name: "" for name in os.environ if name.lower().endswith("_proxy")}
    done = program("schemathesis", "run", f"{gateway.url}/openapi.json", *options, cwd=tmp_path, env=no_proxy)
    assert done.returncode == 0, done.stdout
    assert "Tested: 5" in done.stdout
