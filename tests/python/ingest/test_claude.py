import pytest
from ingest.made_up import MODEL, load, read, result, says, stream, transcript, use

SUBAGENT = {"isSidechain": True, "agentId": "helper"}


def test_bookkeeping_and_unknown_lines_are_passed_over(tmp_path):
    before = [{"type": "summary", "leafUuid": "x"}, {"type": "new-in-next-release", "data": [1]}]
    compaction = {"type": "system", "subtype": "compact_boundary", "sessionId": "s1", "uuid": "c"}
    stored = read(tmp_path, [*before, *transcript("ls"), compaction, *transcript("pwd", start=1)], "saved.out")
    assert stored.of("tool_input") == ["ls", "pwd"]
    assert (stored.run["run_id"], stored.run["damaged_lines"], stored.run["cwd"]) == ("s1", 0, "/repo")


def test_a_response_over_several_lines_counts_once_with_its_last_usage_and_its_cache(tmp_path):
    usage = {"input_tokens": 3, "cache_creation_input_tokens": 20, "cache_read_input_tokens": 500}
    stored = read(
        tmp_path,
        [
            says([{"type": "text", "text": "Looking."}], 0, usage=usage | {"output_tokens": 1}, reply="m"),
            says([use("Read", {"file_path": "a.py"}, 1)], 1, usage=usage | {"output_tokens": 42}, reply="m"),
            says("No response requested.", 2, model="<synthetic>"),
        ],
    )
    assert stored.tokens == (523, 42)
    assert (stored.run["cache_read_tokens"], stored.run["model_id"]) == (500, MODEL)


@pytest.mark.parametrize(
    ("output", "error", "expected"),
    [
        ("fine", False, (True, 0, None)),
        ([{"type": "text", "text": "Exit code 2\nboom"}], True, (False, 2, None)),
        ("boom", True, (False, None, None)),
        ("The user doesn't want to proceed with this tool use.", True, (False, None, "user")),
        ("Permission to use Bash with command rm has been denied.", True, (False, None, "permission")),
        ("Exit code 1\nPermission denied", True, (False, 1, None)),
    ],
)
def test_how_a_command_ended(tmp_path, output, error, expected):
    stored = read(tmp_path, [transcript("make")[0], result(output, 0, error=error)])
    assert stored.of("tool_ok", "exit_code", "refused_by") == [expected]


def test_a_call_with_no_result_is_unknown(tmp_path):
    stored = read(tmp_path, transcript("make")[:1])
    assert stored.of("tool_ok", "tool_output", "exit_code") == [(None, None, None)]
    assert stored.run["outcome"] is None


def test_a_background_command_ends_when_a_poll_says_so(tmp_path):
    started = [transcript("pytest")[0], result("Running", 0, toolUseResult={"backgroundTaskId": "b1"})]
    poll = says([use("TaskOutput", {"task_id": "b1"}, 1)], 1)
    assert read(tmp_path, started).of("tool_ok") == [None]
    stored = read(tmp_path, [*started, poll, result("<exit_code>1</exit_code>\n<output>\n1 failed\n</output>", 1)])
    assert stored.of("exit_code", "is_poll") == [(1, False), (None, True)]
    assert stored.calls[0]["tool_output"].endswith("1 failed")


def test_tools_get_their_kind_input_and_files(tmp_path):
    calls = [
        ("Task", {"description": "Look around"}),
        ("TaskCreate", {"subject": "x"}),
        ("Write", {"file_path": "a.py", "content": "x"}),
        ("NotebookEdit", {"notebook_path": "n.ipynb"}),
        ("LS", {"path": "src"}),
        ("WebFetch", {"url": "https://example.com", "prompt": "p"}),
        ("mcp__db__run_query", {"sql": "select 1"}),
        ("BrandNew", {}),
    ]
    stored = read(tmp_path, [says([use(name, args, n)], n) for n, (name, args) in enumerate(calls)])
    assert stored.of("kind", "tool_kind", "tool_input") == [
        ("subagent", None, "Look around"),
        ("tool.call", "plan", None),
        ("tool.call", "edit", "a.py"),
        ("tool.call", "edit", "n.ipynb"),
        ("tool.call", "search", "src"),
        ("tool.call", "web", "https://example.com"),
        ("tool.call", "mcp", '{"sql":"select 1"}'),
        ("tool.call", "other", None),
    ]
    assert stored.of("files")[2:4] == [[{"path": "a.py", "action": "write"}], [{"path": "n.ipynb", "action": "modify"}]]
    assert stored.of("mcp_server", "mcp_tool")[6] == ("db", "run_query")


def parent(calls_reported=2):
    details = {"agentId": "helper", "totalToolUseCount": calls_reported, "usage": {"input_tokens": 9999}}
    start = says([use("Task", {"description": "Help"}, 0)], 0)
    return [start, result("Helped.", 0, toolUseResult=details), *transcript("git diff", start=5)]


@pytest.mark.parametrize("place", ["inline", "agent-helper.jsonl", "s1/subagents/agent-helper.jsonl"])
@pytest.mark.parametrize("is_copied", [False, True])
def test_a_subagents_calls_join_the_parent_once(tmp_path, place, is_copied):
    own = transcript("ls", "pwd", start=1, **SUBAGENT)
    copies = [
        {
            "type": "progress",
            "sessionId": "s1",
            "data": {"type": "agent_progress", "agentId": "helper", "message": line},
        }
        for line in own * is_copied
    ]
    first, *rest = parent()
    inline = own if place == "inline" else []
    stored = load(tmp_path, {"s1.jsonl": [first, *copies, *inline, *rest]} | ({} if inline else {place: own}))
    assert stored.of("tool_input", "subagent_id") == [
        ("Help", None),
        ("ls", "helper"),
        ("pwd", "helper"),
        ("git diff", None),
    ]
    assert stored.calls[1]["parent_span_id"] == stored.calls[0]["span_id"]
    assert stored.tokens == (400, 40)
    assert stored.run["unrecorded_work"] is False


def test_a_subagent_whose_calls_are_in_no_log_is_flagged(tmp_path):
    assert read(tmp_path, parent()).run["unrecorded_work"] is True
    assert read(tmp_path, parent(calls_reported=0)).run["unrecorded_work"] is False


def test_a_call_id_that_comes_round_again_is_another_call(tmp_path):
    again = [says([use("Bash", {"command": "pwd"}, 0)], 1), result("/repo", 0)]
    stored = load(tmp_path, {"a.jsonl": transcript("ls") + again, "b.jsonl": transcript("ls", session="s2")})
    assert stored.of("run_id", "tool_input", "tool_output") == [
        ("s1", "ls", "done"),
        ("s1", "pwd", "/repo"),
        ("s2", "ls", "done"),
    ]


def test_a_stated_cost_is_kept_and_the_last_reply_is_the_final_text(tmp_path):
    run = read(tmp_path, [*transcript("ls", costUSD=0.25), says("All done.", 1, costUSD=0.5)]).run
    assert (run["cost_usd"], run["cost_source"]) == (0.75, "harness")
    assert (run["final_text"], run["outcome"]) == ("All done.", "completed")


def totals(tokens, cost=0.5):
    return {MODEL: {"inputTokens": tokens, "cacheReadInputTokens": 50, "outputTokens": 70, "costUSD": cost}}


def test_a_stream_takes_its_tokens_from_every_model_in_the_result(tmp_path):
    lines = transcript("ls") + transcript("pwd", start=1, parent_tool_use_id="call-0")
    usage = totals(1000) | {
        "small": {"inputTokens": 5, "cacheCreationInputTokens": 2, "outputTokens": 1, "costUSD": 0.25}
    }
    denied = [{"tool_use_id": "call-0"}]
    stored = read(tmp_path, stream(lines, modelUsage=usage, usage={"output_tokens": 3}, permission_denials=denied))
    assert stored.tokens == (1057, 71)
    assert stored.run["cost_usd"] == 0.75
    assert stored.of("subagent_id", "refused_by") == [(None, "permission"), ("call-0", None)]


def test_runs_appended_to_one_stream_are_split_and_a_killed_one_keeps_its_calls(tmp_path):
    killed = stream(transcript("make", session="s2"), "s2")
    stored = read(tmp_path, stream(transcript("ls"), modelUsage=totals(1000)) + killed, "claude.txt")
    assert [(run["outcome"], run["input_tokens"]) for run in stored.runs] == [("completed", 1050), (None, 100)]


@pytest.mark.parametrize(("second_total", "expected"), [(1500, 1550), (500, 1600)])
def test_a_running_total_counts_once_and_a_resumed_process_adds(tmp_path, second_total, expected):
    first = stream(transcript("ls"), modelUsage=totals(1000), usage={"input_tokens": 1000})
    second = stream(transcript("pwd", start=1), modelUsage=totals(second_total), usage={"input_tokens": 500})
    assert read(tmp_path, first + second).tokens[0] == expected


def test_a_background_subagent_missing_from_the_stream_is_flagged(tmp_path):
    notice = {"type": "system", "subtype": "task_notification", "tool_use_id": "call-0", "usage": {"tool_uses": 4}}
    assert read(tmp_path, [*stream(parent()), notice | {"session_id": "s1"}]).run["unrecorded_work"] is True


def test_a_result_alone_shows_work_but_no_calls(tmp_path):
    assert read(tmp_path, stream([], num_turns=7, modelUsage=totals(1))[-1], "out.json").run["unrecorded_work"] is True
