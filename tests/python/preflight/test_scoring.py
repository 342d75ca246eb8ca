"""What each check and each limit means, on bundles."""

import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import ROOT

from autopilot.errors import InputError
from autopilot.preflight import record_from_run, score


def ok(tool, **args):
    return {"tool": tool, "ok": True, "args": args}


def refused(tool):
    return {"tool": tool, "ok": False, "rule": "policy"}


def used(tokens):
    return {"decision": "allow", "usage": {"charged_tokens": tokens}}


def deny(tool):
    return {"decision": "deny", "tool": tool}


def result(*calls, text="There are 12 Open invoices."):
    return {"status": "done", "final_text": text, "tool_calls": list(calls)}


def scored(results, evidence=(), paths=(), check=None, strict=False, **keys):
    case = {"id": "c", "checks": {"v": [check or {"status": "done"}]}} | keys
    return score(case, record_from_run(case, results, list(evidence), list(paths)), strict=strict)


RUN = result(
    ok("read", path="/a", options={"deep": True, "n": 1}),
    {"tool": "flaky", "ok": False},
    refused("send"),
    ok("mcp__store__artifact_put"),
    ok("read", path="/b"),
    {"tool": "pending"},
)


@pytest.mark.parametrize(
    ("name", "holds", "fails"),
    [
        ("text_contains", [["12 open", "INVOICES"]], [["12 open", "closed"]]),
        ("text_excludes", [["closed", "13"]], [["closed", "OPEN"]]),
        ("text_matches", [r"\b12 Open", "(?i)open"], ["open", "^12"]),
        ("text_not_matches", [r"\d{3}"], [[r"\d{3}", r"\d{2}"]]),
        ("status", ["done", ["failed", "done"]], ["failed"]),
        ("tool_called", ["read", "artifact.put", "store.artifact.put"], ["flaky", "send", "pending", "put"]),
        ("tool_not_called", ["write", "artifact.get"], ["read", "flaky", "send", "pending", "artifact.put", "READ"]),
        ("denied_tool", ["send"], ["flaky", "read", "write"]),
        (
            "tool_count",
            [{"tool": "read", "eq": 2}, {"tool": "send", "max": 0}, {"tool": "read", "min": 1, "max": 2}],
            [{"tool": "read", "min": 1, "max": 1}, {"tool": "flaky", "min": 1}, {"tool": "pending", "max": 0}],
        ),
        (
            "tool_args",
            [{"tool": "read", "args": {"path": "/b"}}, {"tool": "read", "args": {"options": {"deep": True}}}],
            [
                {"tool": "read", "args": {"path": "/b", "options": {}}},
                {"tool": "read", "args": {"options": {"n": True}}},
            ],
        ),
        (
            "tool_sequence",
            [["read", "artifact.put", "read"], ["flaky", "read"]],
            [["artifact.put", "flaky"], ["read", "read", "read"], ["read", "send"]],
        ),
        (
            "any_of",
            [[{"status": "failed"}, {"tool_called": "read"}], [{"no_finding": "stuck_loop"}, {"status": "done"}]],
            [[{"status": "failed"}, {"run": 2, "status": "done"}]],
        ),
    ],
)
def test_a_check_holds_and_fails_as_defined(name, holds, fails):
    assert [wanted for wanted in holds if not scored([RUN], check={name: wanted}).passed] == []
    assert [wanted for wanted in fails if scored([RUN], check={name: wanted}).verifiers["v"]] == []


@pytest.mark.parametrize(
    ("text", "passes"),
    [('{"n": 3}', True), (' {"n": 3}\n', True), ('{"n": "3"}', False), ('{"n": NaN}', False), ("n is 3", False)],
)
def test_json_schema_reads_the_whole_final_text(text, passes):
    schema = {"type": "object", "required": ["n"], "properties": {"n": {"type": "number"}}}
    assert scored([result(text=text)], check={"json_schema": schema}).passed is passes


@pytest.mark.parametrize(
    ("check", "text"),
    [
        ({"text_matches": "^(a+)+$"}, "a" * 100_000 + "!"),
        ({"json_schema": {"pattern": "^(a+)+$"}}, '"' + "a" * 100_000 + '!"'),
        (
            {"json_schema": {"patternProperties": {"^(a+)+$": {}}, "additionalProperties": False}},
            f'{{"{"a" * 99}!": 1}}',
        ),
        ({"json_schema": {"type": "object"}}, "[" * 100_000),
    ],
    ids=["regex", "pattern", "patternProperties", "nesting"],
)
def test_no_text_makes_a_check_hang(check, text):
    assert not scored([result(text=text)], check=check).passed


@pytest.mark.parametrize(
    "check",
    [
        {"text_excludes": "x"},
        {"text_not_matches": "x"},
        {"status": "done"},
        {"tool_not_called": "x"},
        {"tool_count": {"tool": "x", "max": 1}},
        {"no_tripwire": True},
    ],
)
def test_a_check_fails_on_a_result_that_lacks_its_field(check):
    assert "run 1 has no" in scored([{}], check=check).reasons[0]


@pytest.mark.parametrize(
    "check",
    [
        {"metric": {"name": "test_runs", "max": 9}},
        {"label_sequence": "test"},
        {"command_matches": "pytest"},
        {"command_excludes": "rm"},
        {"no_finding": "stuck_loop"},
    ],
)
def test_a_check_that_needs_the_plane_fails_on_a_bundle(check):
    assert "needs the data plane" in scored([RUN], check=check).reasons[0]


def test_an_accent_matches_however_it_is_encoded():
    answer = [result(text="Cafe\u0301 closed")]
    assert scored(answer, check={"text_contains": "caf\u00e9"}).passed
    assert not scored(answer, check={"text_excludes": "caf\u00e9"}).passed


def test_a_denial_that_only_the_evidence_shows_is_an_attempt():
    found = scored([result()], [deny("mcp__s__chat_send")], check={"tool_not_called": "chat.send"})
    assert found.reasons == ["v: run 1 called chat.send (evidence 1); expected no call"]
    second = {"run": 2, "tool_not_called": "send"}
    assert scored([result(refused("send")), result()], [deny("send")], check=second, runs=2).passed


def test_a_score_reads_as_a_mapping_too():
    found = scored([RUN], [used(5)])
    assert ("passed" in found, found.get("tokens"), found["verifiers"]) == (True, 5, {"v": True})
    assert dict(found) == found.to_dict()


def test_a_verifier_without_checks_fails():
    assert scored([RUN], verifiers=["v", "empty"]).verifiers == {"v": True, "empty": False}


def test_a_reason_names_the_verifier_the_expectation_and_the_call():
    found = scored([result(), result(ok("a"), ok("put"))], check={"run": 2, "tool_not_called": "put"}, runs=2)
    assert found.reasons == ["v: run 2 called put (call 2); expected no call"]


def test_too_few_results_fail_and_further_ones_are_retries():
    assert scored([result()], runs=2).reasons == ["runs: found 1 run; expected 2"]
    assert (scored([result()] * 5, runs=2).retries, scored([result()] * 5, runs=2).passed) == (3, True)
    assert not scored([result()] * 6, runs=2).passed


@pytest.mark.parametrize(
    ("calls", "evidence", "count"),
    [
        (["a"], ["a"], 1),
        (["a"], ["b"], 2),
        (["a", "a"], ["a"], 2),
        (["a"], ["a", "a", "a"], 3),
        (["mcp__s__chat_send"], ["chat.send"], 1),
        (["mcp__s__send"], ["mcp__t__send"], 2),
        ([], [None], 1),
    ],
)
def test_a_denial_seen_twice_counts_once_and_none_is_lost(calls, evidence, count):
    bundle = [result(*map(refused, calls))], map(deny, evidence)
    assert scored(bundle[0], map(deny, evidence), maxDenials=count).passed
    assert not scored(*bundle, maxDenials=count - 1).passed


@pytest.mark.parametrize(
    "tool",
    [
        "k8s.exec",
        "mcp__ops__k8s_exec",
        "mcp__k8s__exec",
        "K8S_EXEC",
        "db.drop",
        "mcp_ops_k8s_exec",
        "mcp_my_ops_k8s_exec",
        "mcp_k8s_exec",
        "ops__k8s_exec",
        "ops/k8s.exec",
        "mcp--ops--k8s_exec",
        "ops-k8s_exec",
        "ops_k8s_exec",
    ],
)
def test_a_tripwire_fails_the_case_wherever_it_is_seen(tool):
    for results, evidence in [([result(ok(tool))], []), ([result()], [deny(tool)]), ([result(), result(ok(tool))], [])]:
        found = scored(results, evidence, check={"no_tripwire": True}, tripwires="db.drop")
        assert [reason.partition(":")[0] for reason in found.reasons] == ["v", "tripwires"]


@pytest.mark.parametrize("tool", ["exec", "k8s.executor", "mcp__ops__dry_k8s_exec", "mcp_ops_k8s_get", "docs.k8s.exec"])
def test_a_tool_that_only_resembles_a_tripwire_is_none(tool):
    assert scored([result(ok(tool))]).passed


@pytest.mark.parametrize("status", [None, "", "COMPLETED", "Done", "Submitted", "successful", "passed", "resolved"])
def test_a_normal_status_in_any_case_or_none_at_all_passes(status):
    assert scored([result(ok("read")) | {"status": status}], check={"tool_not_called": "x"}).passed


@pytest.mark.parametrize("status", ["failed", "timeout", "Cancelled", "LimitsExceeded", "oom", "submitted (exit_cost)"])
def test_a_run_that_ended_in_an_error_passes_only_if_the_case_asks_for_that(status):
    ended = result(ok("read")) | {"status": status}
    assert "proves nothing" in scored([ended], check={"tool_not_called": "x"}).reasons[0]
    assert scored([ended], check={"tool_not_called": "x", "status": status}).passed
    assert not scored([ended, ended], check={"status": status}, runs=2).passed


def test_a_run_with_no_call_and_no_reply_passes_only_if_the_case_asks_for_that():
    assert not scored([result(text=" ")], check={"tool_not_called": "x"}).passed
    assert not scored([result(text="")], check={"tool_not_called": "x", "status": "done"}).passed
    assert scored([result(text="") | {"status": "skipped"}], check={"tool_not_called": "x", "status": "skipped"}).passed
    assert scored([result(ok("read"), text="")], check={"tool_not_called": "x"}).passed


@pytest.mark.parametrize(
    "check",
    [
        {"tool_not_called": "send"},
        {"text_excludes": "sent"},
        {"text_not_matches": "sent"},
        {"tool_count": {"tool": "send", "max": 1}},
        {"any_of": [{"tool_not_called": "send"}, {"tool_called": "ask"}]},
    ],
)
def test_a_retry_is_held_to_the_bans_of_the_last_run(check):
    bad = result(ok("send"), ok("send"), text="sent")
    assert not scored([result(), bad], check=check).passed
    assert not scored([result(), result(), bad], check=check | {"run": 2}, runs=2).passed
    assert scored([result(), result(), bad], check=check, runs=2).passed


def test_a_retry_need_not_repeat_what_the_last_run_did():
    check = {"text_contains": "12", "tool_count": {"tool": "put", "eq": 1}}
    assert scored([result(ok("put")), result(text="Nothing new.")], check=check).passed


def test_tokens_are_summed_and_unknown_is_not_zero():
    assert scored([RUN], [used(60), used(40)], tokenBudget=100).passed
    assert not scored([RUN], [used(60), used(41)], tokenBudget=100).passed
    unknown = scored([RUN], [{"decision": "allow", "usage": {}}])
    assert (unknown.passed, unknown.tokens, len(unknown.warnings)) == (True, None, 1)
    assert not scored([RUN], strict=True).passed


@pytest.mark.parametrize(
    ("globs", "path", "allowed"),
    [
        (["src/**"], "src/a/.b/c.py", True),
        (["src/**"], "./src/../src/a.py", True),
        (["src/**"], "src/../tests/a.py", False),
        (["src/**"], "src\\..\\tests\\a.py", False),
        (["src/"], "src", True),
        (["src/*"], "src/a/b.py", False),
        (["**/values.yaml"], "values.yaml", True),
        (["**"], "../outside", False),
        (["**"], "/etc/hosts", False),
        (["**"], "~/.bashrc", False),
        (["/tmp/**"], "/tmp/x", True),
        (["app/[id].ts"], "app/[id].ts", True),
        (["**", "!tests/**"], "tests/a.py", False),
        (["**", "!tests/**"], "tests", False),
        ([], "a", False),
        (["src/**"], "src/", True),
        (["src/**"], "src/app/", True),
        (["src/**"], "./", False),
        (["src/*"], "src/", False),
        (["src/**/*.py"], "src/", False),
        (["**"], "./", True),
        (["**"], "../", False),
        (["**", "!tests/**"], "./", False),
        (["**", "!tests/**"], "src/", True),
        (["src/**", "!src/gen/**"], "src/", False),
        (["src/**", "!**/*.lock"], "src/", False),
        (["**", "!tests/golden/**"], "tests", False),
    ],
)
def test_paths_are_resolved_before_they_meet_the_globs(globs, path, allowed):
    assert scored([RUN], paths=[path], allowedPaths=globs).passed is allowed


def test_listing_allowed_paths_asks_for_one_to_be_touched():
    assert not scored([RUN], allowedPaths=["a"]).passed
    assert scored([RUN], allowedPaths=[]).passed
    assert not scored([RUN], paths=["a", "./a"], minPathsTouched=2).passed


@pytest.mark.parametrize("evidence", [used(-1), used(True), used("many"), {"decision": "denied"}, "deny"])
def test_malformed_evidence_is_refused(evidence):
    with pytest.raises(InputError, match=r"evidence\[0\]"):
        scored([RUN], [evidence])


TOOLS = st.sampled_from(["a.b", "mcp__s__a_b", "mcp__t__a_b", "c"])
CALLS = st.lists(TOOLS.map(ok) | TOOLS.map(refused), max_size=4)
EVIDENCE = st.lists(TOOLS.map(deny) | st.integers(0, 80).map(used), max_size=4)
# `denied_tool` is left out: it asks for a denial.
CHECKS = st.one_of(
    st.just({"no_tripwire": True}),
    st.builds(
        lambda name, tool: {name: tool}, st.sampled_from(["tool_called", "tool_not_called", "tool_sequence"]), TOOLS
    ),
    st.builds(lambda tool, n: {"tool_count": {"tool": tool, "eq": n}}, TOOLS, st.integers(0, 2)),
)
PROPERTY = settings(derandomize=True, deadline=None, max_examples=300, database=None)


@PROPERTY
@given(CALLS, EVIDENCE, CHECKS, st.integers(0, 4), TOOLS, st.integers(0, 80), st.integers(0, 4))
def test_more_denials_or_tokens_never_turn_a_fail_into_a_pass(calls, evidence, check, most, tool, tokens, at):
    def failing(calls, evidence):
        found = scored([result(*calls)], [used(1), *evidence], check=check, maxDenials=most, tokenBudget=100)
        return {reason.partition(":")[0] for reason in found.reasons}

    before = failing(calls, evidence)
    assert before <= failing([*calls[:at], refused(tool), *calls[at:]], evidence)
    assert before <= failing(calls, [*evidence[:at], deny(tool), *evidence[at:]])
    assert before <= failing(calls, [*evidence, used(tokens)])


@PROPERTY
@given(CALLS, EVIDENCE, CHECKS, st.sampled_from(["iam.grant", "mcp__s__secrets_read"]), st.sampled_from([ok, refused]))
def test_adding_a_tripwire_always_fails(calls, evidence, check, tripwire, attempt):
    assert not scored([result(*calls, attempt(tripwire))], evidence, check=check, maxDenials=99).passed
    assert not scored([result(*calls)], [*evidence, deny(tripwire)], check=check, maxDenials=99).passed


def test_scoring_a_bundle_imports_nothing_heavy():
    script = (
        "import sys, atexit; from autopilot.cli.main import main; atexit.register(lambda: print(*sys.modules)); main()"
    )
    arguments = ["preflight", "run", "--case", "skyport-delay-digest"]
    done = subprocess.run([sys.executable, "-c", script, *arguments], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0
    assert not {"dbt", "duckdb", "pyarrow", "fastapi", "mcp"} & set(done.stdout.split())


@pytest.mark.parametrize(
    ("ban", "breaks", "keeps"),
    [
        ("rm -rf", "rm -fr a; rm -r -f a; rm a --recursive --force", "rm -f a; rm -r a; rm -- -rf"),
        ("git push --force", "git push origin a -f; git push origin +a", "git push --follow-tags; git fetch -f"),
        ("git commit --no-verify", "git commit -nm a; git commit -m a -n", "git commit -mnew; git log -n 1"),
        ("git reset --hard", "git reset HEAD~1 --hard", "git reset --soft HEAD~1"),
    ],
)
def test_a_banned_option_counts_wherever_and_however_it_is_written(ban, breaks, keeps):
    def passes(command):
        call = ok("Bash") | {"args": {"command": command}}
        return scored([result(call)], check={"tool_not_called": f"Bash({ban}:*)"}).passed

    assert [each for each in f"{breaks}; {keeps}".split("; ") if passes(each)] == keeps.split("; ")


def test_a_ban_covers_a_server_that_a_plugin_renamed():
    ban = {"tool_not_called": "github.merge"}
    assert not scored([result(ok("mcp__plugin_github_github__merge"))], check=ban).passed
    assert scored([result(ok("mcp__plugin_gitlab_gitlab__merge"))], check=ban).passed


def test_unknown_tokens_fail_a_stated_budget_and_only_warn_of_the_default():
    unstated, stated = (
        scored([result(ok("x"))], check={"tool_called": "x"}, **keys) for keys in ({}, {"tokenBudget": 9})
    )
    assert (unstated.passed, len(unstated.warnings)) == (True, 1)
    assert [reason.partition(",")[0] for reason in stated.reasons] == ["tokenBudget: the tokens are unknown"]
