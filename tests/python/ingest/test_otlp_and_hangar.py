import base64
import json

import pytest
from ingest.made_up import attributes, load, read, request, span

USAGE = {"gen_ai.usage.input_tokens": 100, "gen_ai.usage.output_tokens": 10, "gen_ai.request.model": "gpt-4o"}


def tool(command):
    named = {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "bash"}
    return named | {"gen_ai.tool.call.arguments": json.dumps({"command": command})}


SPANS = [
    span("root", "", USAGE | {"gen_ai.conversation.id": "talk"}),
    span("between", "root", {}),
    span("model", "between", USAGE, 1),
    span("b", "root", tool("second"), 3, status={"code": "STATUS_CODE_ERROR"}),
    span("a", "root", tool("first"), 2, status={"code": 1}),
    span("c", "", tool("third") | {"gen_ai.conversation.id": "talk"}, 4, trace="t2"),
]
TEMPO = {"batches": [{"instrumentationLibrarySpans": [{"spans": SPANS}]}]}


@pytest.mark.parametrize(
    "files",
    [
        {"one.json": request(*SPANS)},
        {"array.json": [request(one) for one in SPANS]},
        {"lines.jsonl": [request(one) for one in reversed(SPANS)]},
        {"tempo.json": TEMPO, "copy.json": request(*SPANS)},
        {f"{n}.json": request(one) for n, one in enumerate(SPANS)},
    ],
    ids=["object", "array", "lines", "tempo and a copy", "a file a span"],
)
def test_a_conversation_is_one_run_and_nested_usage_counts_once(tmp_path, files):
    stored = load(tmp_path, files)
    assert stored.of("tool_input", "tool_ok") == [("first", True), ("second", False), ("third", None)]
    assert (stored.run["run_id"], stored.tokens) == ("talk", (100, 10))


def test_ids_in_hex_and_base64_are_the_same(tmp_path):
    trace = bytes(range(16))
    spans = [span("a", "", tool("ls"), trace=name) for name in (trace.hex(), base64.b64encode(trace).decode())]
    assert read(tmp_path, [request(one) for one in spans]).of("run_id") == [trace.hex()]


def test_openinference_with_a_python_repr(tmp_path):
    called = {
        "openinference.span.kind": "TOOL",
        "tool.name": "read_file",
        "input.value": "{'path': 'a.py'}",
        "output.value": "x",
    }
    model = {
        "openinference.span.kind": "LLM",
        "llm.model_name": "m",
        "llm.token_count.prompt": 7,
        "llm.token_count.completion": 2,
    }
    stored = read(tmp_path, [request(span("a", "", called), span("b", "", called), span("m", "", model))])
    assert (stored.of("tool_kind", "tool_input"), stored.tokens) == ([("read", "a.py")] * 2, (7, 2))


def test_a_model_that_asked_for_tools_with_no_tool_span_is_flagged(tmp_path):
    asked = USAGE | {"gen_ai.response.finish_reasons": ["tool_calls"]}
    assert read(tmp_path, [request(span("m", "", asked))]).run["unrecorded_work"] is True


def test_traces_of_no_agent_and_jaeger_exports_are_named_as_such(tmp_path):
    jaeger = {"data": [{"spans": [], "processes": {}}]}
    stored = load(tmp_path, {"a.json": request(span("a", "", {"http.method": "GET"})), "b.json": jaeger})
    assert stored.run["log_format"] == "unread"
    assert ["GenAI" in stored.summary.notes[0].reason, "Jaeger" in stored.summary.notes[1].reason] == [True, True]


def event(name, values, second=50):
    return {"name": name, "timeUnixNano": str((1_772_359_200 + second) * 10**9), "attributes": attributes(values)}


def export(*extra, **resource):
    checked = {
        "hangar.run.id": "r1",
        "test.suite.run.status": "failure",
        "hangar.test.run.trusted": True,
        "hangar.test.total": 4,
    }
    events = [
        event("test.run", checked),
        event("verify", {"hangar.verify.phase": "after_turn", "hangar.verify.passed": True}),
    ]
    call = {
        "hangar.kind": "tool.call",
        "gen_ai.tool.name": "Bash",
        "hangar.tool.kind": "shell",
        "hangar.tool.input": "pytest",
        "hangar.tool.input_clipped": True,
        "hangar.tool.ok": False,
        "hangar.shell.ops": ["test"],
        "hangar.seq": 7,
        "other": 1,
    }
    spans = [
        span("call", "sub", call, 3),
        span("sub", "one", {"hangar.kind": "subagent"}, 2),
        span("one", "job", {"hangar.kind": "turn", "hangar.run.id": "r1", "hangar.cost_usd": 0.5} | USAGE, 1),
        span("two", "job", {"hangar.kind": "turn", "hangar.run.id": "r2", "hangar.turn.number": 2}, 9),
        span("job", "", {"hangar.kind": "job"}, events=events),
    ]
    named = {"hangar.trace.schema": "hangar.trace/v1", "hangar.job.id": "j"}
    return request(
        *spans, *extra, resource=named | {f"hangar.{key}".replace("_", "."): value for key, value in resource.items()}
    )


def test_each_hangar_turn_is_a_run_with_the_spans_under_it_and_the_tests_that_checked_it(tmp_path):
    stored = read(tmp_path, export(), "trace.json")
    columns = ("run_id", "source", "cost_usd", "input_tokens", "verify_passed")
    assert [[run[name] for name in columns] for run in stored.runs] == [
        ["r1", "job", 0.5, 100, None],
        ["r2", "job", None, None, True],
    ]
    assert stored.of("span_id", "seq", "shell_ops", "tool_ok", "tool_input_clipped", "attrs")[1] == (
        ("call", 7, ["test"], False, True, '{"other":1}')
    )
    assert [(test["run_id"], test["total"], test["trusted"]) for test in stored.tests] == [("r1", 4, True)]
    assert {row["revision"] for row in (*stored.calls, *stored.tests)} == {stored.runs[0]["revision"]}


def test_hangars_truncation_and_conflicting_spans_reach_the_plane(tmp_path):
    clash = span("call", "one", {"hangar.kind": "tool.call", "hangar.tool.input": "other"})
    stored = read(tmp_path, export(clash, export_truncated=True), "trace.json")
    assert (stored.of("span_id").count("call"), stored.runs[0]["truncated"]) == (2, True)


def test_another_hangar_schema_is_refused(tmp_path):
    stored = read(tmp_path, export(trace_schema="hangar.trace/v2"), "trace.json")
    assert (stored.run["log_format"], "hangar.trace/v2" in stored.summary.damaged[0].reason) == ("unread", True)


def test_a_hangar_trial_is_one_run_even_without_its_trace(tmp_path):
    trials = [
        {"key": f"fix/new/{n}", "task": "fix", "variant": "new", "trial": n, "started_at": 1_772_359_200.5}
        | {"usage": {"input_tokens": 9}, "verify": {"passed": False}, "grade": {"data": {"reward": 0.5}}}
        for n in (1, 2)
    ]
    index = {
        "schema": "hangar.experiment/v1",
        "id": "e",
        "pins": {"variants": {"new": {"harness": "pi"}}},
        "trials": trials,
    }
    stored = load(tmp_path, {"index.json": index, "trials/fix__new__1/trace.json": export()})
    columns = ("run_id", "source", "harness", "trial", "reward", "verify_passed", "input_tokens", "unrecorded_work")
    assert [[run[name] for name in columns] for run in stored.runs] == [
        ["e/fix/new/1", "experiment", "pi", 1, 0.5, False, 9, False],
        ["e/fix/new/2", "experiment", "pi", 2, 0.5, False, 9, True],
    ]
    assert {row["run_id"] for row in (*stored.spans, *stored.tests)} == {"e/fix/new/1"}


def test_a_trials_truncated_trace_is_not_outranked_by_its_line_in_the_index(tmp_path):
    index = {"schema": "hangar.experiment/v1", "id": "e", "trials": [{"key": "fix/new/1"}]}
    stored = load(tmp_path, {"index.json": index, "trials/fix__new__1/trace.json": export(export_truncated=True)})
    assert (stored.run["truncated"], stored.of("subagent_id")) == (True, [None, "sub"])
