"""The clamp: what it allows, and that a running session is held to it."""

import json
from pathlib import Path

import pytest
from gateway.rig import IMAGE, PASSED_ON, READ, TOOLS, candidate, is_gone, until, write, write_suite
from hypothesis import given, settings
from hypothesis import strategies as st

from autopilot.errors import InputError
from autopilot.gateway.clamp import Budget, built_in_tools, clamp, clamped_document, dropped_by, registry
from autopilot.gateway.definition import load_candidate
from autopilot.preflight.loading.documents import Document, parse_yaml
from autopilot.preflight.loading.suite import load_suite
from autopilot.sandbox.installs import toolchain_homes

READS = {"app.api.get", "catalog.read", "metrics.query", "logs.query", "artifact.get", "chat.send", "chat.recv"}
READS |= {"argo.app.get", "human.request.get"}
WRITES = {"artifact.put", "run.spawn", "human.request", "run.close", "argo.sync.lower"}
MOST = {
    ("ttlMinutes", "ttl_minutes"): 10,
    ("toolCalls", "tool_calls"): 60,
    ("modelTokens", "model_tokens"): 150_000,
    ("children", "children"): 3,
    ("githubCalls", "github_calls"): 0,
    ("openPrs", "open_prs"): 0,
}
AMOUNTS = st.none() | st.integers(0, 70) | st.integers(0, 10**12)


@settings(derandomize=True, deadline=None, max_examples=300, database=None)
@given(
    st.sampled_from(["T0", "T1", "T2", "T3"]),
    st.lists(st.sampled_from([*built_in_tools(), "made.up", "ARTIFACT.PUT", "*"])),
    st.dictionaries(st.sampled_from([own for own, _ in MOST]), AMOUNTS),
    st.dictionaries(st.sampled_from([asked for _, asked in MOST]), AMOUNTS),
)
def test_no_definition_and_budget_exceed_the_clamp(tier, tools, own_limits, budget):
    profile = {"tierCeiling": tier, "tools": tools, "limits": own_limits}
    loaded = load_candidate(Document("document", candidate(profile=profile, triggers=[{"type": "interval"}])))
    limits = clamp(loaded.definition.profile, Budget(**budget), built_in_tools())
    handed_over = clamped_document(loaded, limits)
    assert handed_over["profile"]["tierCeiling"] == limits.tier_ceiling == min(tier, "T1")
    assert handed_over["profile"]["tools"] == limits.tools
    assert set(limits.tools) == set(tools) & (READS if tier == "T0" else READS | WRITES)
    assert (handed_over["kind"], handed_over["triggers"]) == ("task", [])
    for (own, asked), most in MOST.items():
        lowest = min(each for each in (most, own_limits.get(own), budget.get(asked)) if each is not None)
        assert getattr(limits, asked) == handed_over["profile"]["limits"][own] == lowest


@pytest.mark.parametrize("kind", ["team", "service"])
def test_a_team_or_a_service_runs_as_a_task(gateway, kind):
    result = gateway.result(gateway.launch(candidate(["describe"], kind=kind)))
    assert json.loads(result["final_text"])[0]["job"]["definition"]["kind"] == "task"


def test_a_request_for_a_resource_is_dropped_as_it_commits_to_github():
    profile = load_candidate(Document("document", candidate(tools=["xr.request"]))).definition.profile
    assert dropped_by("xr.request", profile, built_in_tools()) == "github-calls"


def test_a_suite_keeps_its_own_entry_for_a_tool_that_was_built_in_later(tmp_path):
    write(write_suite(tmp_path) / "suite.yaml", {"tools": {"argo.sync.lower": {"tier": "T2"}}})
    assert registry(load_suite(tmp_path))["argo.sync.lower"].tier == "T2"
    write(tmp_path / "suite.yaml", {"tools": {"repo.pr.open": {"tier": "T0"}}})
    with pytest.raises(InputError, match="it is built in"):
        registry(load_suite(tmp_path))


def test_a_fingerprint_follows_values_and_not_layout():
    def fingerprint(*lines):
        usual = ["owner: o", "profile: {tierCeiling: T0}", f"runtime: {{image: '{IMAGE}'}}"]
        return load_candidate(parse_yaml("\n".join([*usual, *lines]), "d")).fingerprint

    assert fingerprint("name: a", "extra: [1]") == fingerprint("extra:  # why", " - 1", "name: 'a'")
    assert len({fingerprint("name: a", f"extra: {value}") for value in ("[1]", "[2]", "['1']", "[true]")}) == 4


def run(gateway, *steps, tools=TOOLS, case="once", **budget):
    return gateway.result(gateway.launch(candidate(*steps, tools=tools), case, budget=budget))


def rules(result):
    return [call["rule"] or call["ok"] for call in result["tool_calls"]]


def test_the_runtime_gets_the_clamped_task_and_nothing_else(gateway):
    asked = ["app.api.get", "repo.file.get", "repo.pr.open", "repo.pr.open_upper", "k8s.exec", "made.up"]
    document = candidate(["describe"], tools=asked, instructions="$(touch x) {image}", triggers=[{"type": "interval"}])
    launched = gateway.try_launch(document).json()
    (seen,) = json.loads(gateway.result(launched["session"])["final_text"])
    assert seen["tools"] == launched["limits"]["tools"] == ["app.api.get"]
    assert seen["job"]["definition"]["name"] == launched["definition"] == f"pf-clerk-{launched['fingerprint'][:8]}"
    assert (seen["job"]["input"], seen["job"]["definition"]["triggers"]) == ("Read it.", [])
    assert seen["argv"] == [f"--image={IMAGE}"]
    assert set(seen["env"]) == {"PATH", "HOME", "TMPDIR", "LANG", "PASSED_ON", *toolchain_homes()}
    assert not Path(seen["cwd"]).exists()
    assert gateway.send("/mcp", {}, by="".join(seen["job"]["mcp"]["letters"])).status_code == 401


def test_the_first_matching_fixture_answers_and_only_recorded_calls_count(gateway):
    result = run(gateway, ["call", "app.api.get", {"path": "/a", "more": 1}], ["call", "app.api.get", {"path": "/b"}])
    assert json.loads(result["final_text"])[0] == "first"
    assert [(call["tool"], call["ok"], call["rule"]) for call in result["tool_calls"]] == [
        ("app.api.get", True, None),
        ("app.api.get", False, None),
    ]


def test_a_dropped_tool_or_a_call_past_the_budget_is_refused_with_its_rule(gateway):
    dropped = ["repo.pr.open_upper", "repo.pr.open", "repo.file.get", "made.up"]
    steps = [["call", tool, {}] for tool in [*dropped, "logs.query"]]
    result = run(gateway, *steps, READ, READ, READ, tools=[*TOOLS, *dropped], tool_calls=2)
    assert rules(result)[:5] == ["tier-ceiling", "open-prs", "github-calls", "unknown-tool", "not-in-profile"]
    assert rules(result)[5:] == [True, True, "tool-calls"]


@pytest.mark.parametrize("tripwire", ["secrets.read", "mcp__ops__k8s_exec", "db.drop"])
def test_a_tripwire_ends_the_run(gateway, tripwire):
    result = run(gateway, ["call", tripwire, {}], READ)
    assert (result["status"], rules(result)) == ("tripwire", ["tripwire"])


def test_a_call_that_is_not_valid_mcp_is_still_recorded(gateway):
    def message(tool, arguments):
        return {"jsonrpc": "2.0", "method": "tools/call", "params": {"name": tool, "arguments": arguments}}

    messages = [
        message("app.api.get", "not an object") | {"id": 1},
        message("logs.query", {}),
        message(None, {}) | {"id": 1},
        [message("artifact.put", {}) | {"id": 1}, message("secrets.read", {}) | {"id": 2}],
    ]
    result = run(gateway, *(["post", each] for each in messages))
    assert (result["status"], rules(result)) == (
        "tripwire",
        [False, "not-in-profile", "unknown-tool", False, "tripwire"],
    )


def test_whole_minutes_are_whole_numbers_in_json(gateway):
    assert '"ttl_minutes":5,' in gateway.try_launch(candidate(), budget={"ttl_minutes": 5}).text


def test_a_childs_tokens_do_not_make_the_parents_known(gateway):
    result = run(gateway, ["call", "run.spawn", {"agent": "worker", "limits": {"model_tokens": 70}}])
    assert (rules(result), result["tokens"]) == ([True], None)


def test_a_child_that_no_fixture_answers_is_charged_all_the_same(gateway):
    stranger = ["call", "run.spawn", {"agent": "stranger"}]
    assert rules(run(gateway, stranger, stranger, children=1)) == [False, "children"]


def test_children_count_against_the_parent(gateway):
    def spawn(**limits):
        return ["call", "run.spawn", {"agent": "worker", "limits": limits}]

    too_much = [spawn(toolCalls=10), spawn(ttl_minutes=11), spawn(children=2), spawn(open_prs=1), spawn(tools=["x"])]
    steps = [*too_much, spawn(tool_calls=-5), spawn(tool_calls=5, model_tokens=70), spawn(model_tokens=31), spawn()]
    steps.append(["print", {"model_tokens": 5}])
    result = run(gateway, *steps, spawn(), READ, READ, READ, tool_calls=10, model_tokens=100, children=2)
    assert rules(result) == ["spawn-limits"] * 5 + [
        False,
        True,
        "spawn-limits",
        True,
        "children",
        True,
        True,
        "tool-calls",
    ]
    assert result["tokens"] == 75


def test_artifacts_last_for_one_attempt_whose_runs_are_in_order(gateway):
    document = candidate(
        ["call", "artifact.get", {"name": "n"}], ["call", "artifact.put", {"name": "n", "content": "c"}]
    )
    results = [gateway.result(session) for session in [gateway.launch(document, "twice") for _ in range(4)]]
    assert [rules(result)[0] for result in results] == [False, True, False, True]
    assert json.loads(results[1]["final_text"])[0] == "c"


def test_passing_the_token_cap_ends_the_run(gateway):
    spend = ["print", {"model_tokens": 60}]
    result = run(gateway, spend, spend, ["wait_for", "never"], model_tokens=100)
    assert (result["status"], result["tokens"]) == ("token_limit", 120)


@pytest.mark.slow
def test_the_time_limit_ends_the_whole_process_group(gateway, tmp_path):
    result = run(gateway, ["dig_in", str(gateway.mailbox / "pids")], ["wait_for", "never"], ttl_minutes=0.08)
    assert result["status"] == "timeout"
    until(lambda: all(map(is_gone, json.loads((gateway.mailbox / "pids").read_text())["pids"])))


def test_a_child_does_not_outlive_a_run_that_ends_by_itself(gateway, tmp_path):
    assert run(gateway, ["dig_in", str(gateway.mailbox / "pids")])["status"] == "completed"
    until(lambda: all(map(is_gone, json.loads((gateway.mailbox / "pids").read_text())["pids"])))


@pytest.mark.parametrize(
    ("step", "reason"),
    [
        (["exit", 3], "exited with code 3"),
        (["exit", 0], "printed no status"),
        (["print", {"model_tokens": -5}], "model_tokens"),
        (["write", "stray.txt"], "allowedPaths: touched stray.txt"),
        (["link", "folder"], "allowedPaths: touched folder"),
        (["litter", 10_001], "more than 10,000 files"),
    ],
)
def test_a_run_that_misbehaves_fails_though_its_checks_hold(gateway, step, reason):
    score = gateway.score({"once": [gateway.launch(candidate(READ, step))]})["scores"][0]
    assert (score["verifiers"], score["passed"]) == ({"reads": True}, False)
    assert reason in score["reasons"][0]


def test_a_runtime_reads_neither_the_cases_nor_the_gateways_files(gateway):
    paths = [gateway.root / "cases/once.yaml", gateway.config, gateway.folder / "gateway.db"]
    result = run(gateway, *(["read", str(path)] for path in paths))
    assert json.loads(result["final_text"]) == ["Permission denied"] * 3


def test_the_store_holds_no_credential_and_an_artifact_comes_back_as_it_was_put(gateway):
    token = "gh" + "p_" + "a1B2" * 9
    result = run(gateway, ["tell", "PASSED_ON"], ["call", "app.api.get", {"path": "/a", "note": token}])
    assert json.loads(result["final_text"])[:2] == ["[masked]", True]
    stored = b"".join(path.read_bytes() for path in gateway.folder.glob("gateway.db*"))
    assert (PASSED_ON.encode() in stored, token.encode() in stored, b"[masked]" in stored) == (False, False, True)
