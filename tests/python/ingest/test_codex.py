import json

import pytest
from ingest.made_up import asks, at, codex, exited, load, meta, read, running, spent

from autopilot.ingest.model import Call
from autopilot.ingest.readers.codex_calls import Processes

PATCH = "*** Begin Patch\n*** Add File: new.py\n+x\n*** Update File: a.py\n*** Move to: b.py\n*** Delete File: old.py\n*** End Patch"  # noqa: E501
PATCHED = [
    {"path": path, "action": action}
    for path, action in (("new.py", "write"), ("a.py", "delete"), ("b.py", "write"), ("old.py", "delete"))
]


def custom(name, given, output, call_id="c1"):
    return [
        codex("response_item", type="custom_tool_call", name=name, input=given, call_id=call_id, status="completed"),
        codex("response_item", type="custom_tool_call_output", call_id=call_id, output=output),
    ]


@pytest.mark.parametrize(
    ("name", "args", "output"),
    [
        (
            "shell",
            {"command": ["bash", "-lc", "cat 'a b'"]},
            json.dumps({"output": "no", "metadata": {"exit_code": 3}}),
        ),
        ("shell", {"command": ["cat", "a b"]}, json.dumps({"output": "no", "metadata": {"exit_code": 3}})),
        ("shell_command", {"command": "cat 'a b'"}, "Exit code: 3\nWall time: 1 seconds\nOutput:\nno"),
        ("exec_command", {"cmd": "cat 'a b'"}, [{"type": "input_text", "text": exited(3, "no")}]),
        ("exec_command", {"cmd": "cat 'a b'"}, "Command: zsh -lc 'x\nOutput:\ny'\n" + exited(3, "no")),
    ],
)
def test_the_shell_of_each_age(tmp_path, name, args, output):
    stored = read(tmp_path, [meta(), *asks(name, args, "c1", output)])
    assert stored.of("tool_input", "tool_output", "exit_code", "tool_ok") == [("cat 'a b'", "no", 3, False)]


def test_only_the_header_says_how_a_command_ended(tmp_path):
    lines = [
        *asks("exec_command", {"cmd": "cat log", "workdir": "sub"}, "c1", exited(0, "Process exited with code 9\n")),
        *asks("exec_command", {"cmd": "curl x"}, "c2", "exec_command failed for `curl x`: SandboxDenied { }"),
        *asks("exec_command", {"cmd": "rm x"}, "c3", "exec command rejected by user"),
        *asks("exec_command", {"cmd": "sleep 99"}, "c4", "aborted by user after 3s"),
    ]
    stored = read(tmp_path, [meta(), *lines])
    assert stored.of("tool_ok", "refused_by") == [(True, None), (False, "sandbox"), (False, "user"), (False, None)]
    assert stored.calls[0]["cwd"] == "/repo/sub"


def test_a_slow_command_gets_the_output_and_exit_code_of_its_polls(tmp_path):
    lines = [
        *asks("exec_command", {"cmd": "pytest"}, "c1", running(7, "collecting\n")),
        *asks("exec_command", {"cmd": "npm run dev"}, "c2", running(8)),
        *asks("write_stdin", {"session_id": 7, "chars": ""}, "c3", running(7, "..F\n")),
        *asks("write_stdin", {"session_id": 7, "chars": ""}, "c4", exited(1, "1 failed")),
    ]
    stored = read(tmp_path, [meta(), *lines])
    assert stored.calls[0]["tool_output"] == "collecting\n..F\n1 failed"
    assert stored.of("tool_ok", "is_poll") == [(False, False), (None, False), (True, True), (True, True)]


def test_a_patch_names_its_files_also_inside_a_shell_call_and_can_fail(tmp_path):
    heredoc = asks("exec_command", {"cmd": f"apply_patch <<'EOF'\n{PATCH}\nEOF"}, "c2", exited(0))
    stored = read(tmp_path, [meta(), *custom("apply_patch", PATCH, "apply_patch verification failed: no"), *heredoc])
    assert stored.of("tool_kind", "tool_ok", "files") == [("edit", False, PATCHED), ("shell", True, PATCHED)]
    assert stored.calls[0]["tool_input"] == "new.py\na.py\nb.py\nold.py"


def test_a_script_is_one_call_with_its_commands_and_can_be_polled(tmp_path):
    script = """// tools.exec_command({cmd: "not this"})
        const cmd = 'echo "tools.exec_command("';
        await Promise.all([tools.exec_command({cmd}), tools.exec_command({"cmd": "go test\\n", workdir: `/x`})])"""
    said = [
        "Script completed\nWall time 1 seconds\nOutput:\n",
        "hi",
        '{"chunk_id":"a","session_id":5,"output":"slow "}',
    ]
    poll = asks("write_stdin", {"session_id": 5, "chars": ""}, "c2", exited(1, "FAIL"))
    plain = custom("exec", "text((await tools.exec_command({cmd: 'ls'})).output)", said[0] + "a.go", "c3")
    computed = custom("exec", "for (const c of list) await tools.exec_command({cmd: c})", said[0], "c4")
    parts = [{"type": "input_text", "text": text} for text in said]
    stored = read(tmp_path, [meta(), *custom("exec", script, parts), *poll, *plain, *computed])
    assert stored.of("tool_input", "tool_output", "tool_ok", "tool_input_clipped") == [
        ('echo "tools.exec_command("\ngo test\n', "hi\nslow FAIL", False, False),
        ("", "FAIL", True, False),
        ("ls", "a.go", None, False),
        ("", "", None, True),
    ]


def test_events_add_an_exit_code_but_no_call(tmp_path):
    lines = [
        *asks("exec_command", {"cmd": "make"}, "c1", running(1)),
        codex("event_msg", type="exec_command_end", call_id="c1", exit_code=2),
        *asks("exec_command", {"cmd": "make"}, "c2", running(2)),
        codex("event_msg", type="item_completed", item={"type": "CommandExecution", "id": "c2", "exit_code": 0}),
        codex("event_msg", type="web_search_end", call_id="w"),
        codex("response_item", type="web_search_call", action={"query": "docs"}),
        codex("response_item", type="web_search_call", action={"query": "docs"}),
        codex("response_item", type="function_call", name="get", namespace="mcp__hub", arguments="{}", call_id="c3"),
        codex("response_item", type="tool_search_call", arguments={"query": "x"}, call_id="c4"),
    ]
    stored = read(tmp_path, [meta(), *lines])
    assert stored.of("tool_kind") == ["shell", "shell", "web", "web", "mcp", "other"]
    assert stored.of("exit_code")[:2] == [2, 0]


def test_totals_that_repeat_or_fall(tmp_path):
    events = [spent(100, 100), spent(100, 100), spent(300, 200), spent(150, 50), spent(250, 100)]
    stored = read(tmp_path, [meta(), codex("event_msg", type="token_count", info=None), *events, meta()])
    assert stored.tokens == (450, 45)
    assert stored.run["cache_read_tokens"] == 225


def test_the_old_layout_has_no_times_or_tokens(tmp_path):
    call = {"type": "local_shell_call", "call_id": "c1", "action": {"command": ["ls", "-l"]}}
    answer = {"type": "function_call_output", "call_id": "c1", "output": '{"output":"a","metadata":{"exit_code":0}}'}
    header = {"id": "old", "timestamp": at(0), "instructions": None}
    stored = read(tmp_path, [header, {"record_type": "state"}, call, answer])
    assert stored.of("run_id", "tool_input", "tool_ok", "start_ns") == [("old", "ls -l", True, None)]
    assert stored.run["input_tokens"] is None


HISTORY = [*asks("exec_command", {"cmd": "ls"}, "c1", exited(0)), spent(100, 100)]
SPAWNED = {"source": {"subagent": {"thread_spawn": {"parent_thread_id": "t1"}}}}


def own_work(total):
    return [*asks("exec_command", {"cmd": "pwd"}, "c2", exited(0), 9), spent(total, 50, 9)]


def test_a_fork_does_not_count_what_it_replays(tmp_path):
    fork = [meta("t0", forked_from_id="t1"), meta(), *HISTORY, *own_work(150)]
    stored = load(tmp_path, {"a.jsonl": fork, "b.jsonl": [meta(), *HISTORY]})
    assert stored.of("run_id", "tool_input") == [("t0", "pwd"), ("t1", "ls")]
    assert [run["input_tokens"] for run in stored.runs] == [50, 100]


@pytest.mark.parametrize(
    "child",
    [
        [meta("t2", forked_from_id="t1", **SPAWNED), meta(), *HISTORY, *own_work(150)],
        [meta("t2", **SPAWNED), *own_work(50)],
        [meta("t2", **SPAWNED), *own_work(150)],
    ],
    ids=["replays", "starts afresh", "inherits the total"],
)
def test_a_subagent_joins_its_parent_whether_or_not_it_replays(tmp_path, child):
    stored = load(tmp_path, {"a.jsonl": child, "b.jsonl": [meta(), *HISTORY]})
    assert stored.of("run_id", "tool_input", "subagent_id") == [("t1", "ls", None), ("t1", "pwd", "t2")]
    assert stored.tokens == (150, 15)


def test_a_subagents_subagent_joins_the_same_run_and_strangers_share_nothing(tmp_path):
    grandchild = [meta("t3", source={"subagent": {"thread_spawn": {"parent_thread_id": "t2"}}}), *own_work(50)]
    files = {"a": grandchild, "b": [meta("t2", **SPAWNED)], "c": [meta(), *HISTORY], "d": [meta("t9"), *HISTORY]}
    assert load(tmp_path, files).of("run_id", "subagent_id") == [("t1", None), ("t1", "t3"), ("t9", None)]


def item(phase, n, **fields):
    return {"type": f"item.{phase}", "item": {"id": f"item_{n}"} | fields}


@pytest.mark.parametrize("key", ["type", "item_type"])
def test_exec_json_counts_each_item_once_and_trusts_the_exit_code(tmp_path, key):
    command = {key: "command_execution", "command": """/bin/zsh -lc "echo \\"\\$A\\" "'it'"'"'s'"""}
    lines = [
        {"type": "thread.started", "thread_id": "t1"},
        item("started", 0, **command),
        item("completed", 0, **command, aggregated_output="x", exit_code=1, status="completed"),
        item("completed", 1, **command, exit_code=None, status="completed"),
        item("completed", 2, **{key: "file_change"}, changes=[{"path": "a.py", "kind": "add"}], status="completed"),
        item("completed", 3, **{key: "mcp_tool_call"}, server="db", tool="ask", status="failed"),
        item("completed", 4, **{key: "reasoning"}),
        item("completed", 5, **{key: "agent_message"}, text="Done."),
        {"type": "turn.failed"},
    ]
    stored = read(tmp_path, lines)
    assert stored.of("tool_kind", "tool_ok") == [("shell", False), ("shell", None), ("edit", True), ("mcp", False)]
    assert stored.calls[0]["tool_input"] == 'echo "$A" it\'s'
    assert [stored.run[name] for name in ("input_tokens", "outcome", "final_text")] == [None, "failed", "Done."]
    assert [path.name for path in (stored.plane / "runs").iterdir()] == ["dt=unknown"]


def test_exec_json_item_ids_start_again_in_each_run(tmp_path):
    def printed(thread):
        done = {"type": "turn.completed", "usage": {"input_tokens": 10, "cached_input_tokens": 4, "output_tokens": 1}}
        ran = item("completed", 0, type="command_execution", command="ls", exit_code=0)
        return [{"type": "thread.started", "thread_id": thread}, ran, done]

    stored = read(tmp_path, printed("t1") + printed("t2") + printed("t1"))
    assert stored.of("run_id") == ["t1", "t1", "t2"]
    assert stored.tokens == (30, 3)


def test_exec_json_from_before_october_2025(tmp_path):
    events = [
        {"type": "exec_command_begin", "call_id": "c", "command": ["bash", "-lc", "make"]},
        {"type": "exec_command_end", "call_id": "c", "stdout": "", "stderr": "no rule", "exit_code": 2},
        {"type": "token_count", "info": {"total_token_usage": {"input_tokens": 9, "output_tokens": 2}}},
    ]
    stored = read(tmp_path, [{"model": "gpt-5"}, *({"id": "0", "msg": event} for event in events)])
    assert stored.of("tool_input", "tool_output", "exit_code") == [("make", "no rule", 2)]
    assert (stored.tokens, stored.run["model_id"]) == ((9, 2), "gpt-5")


def test_a_rollout_and_its_stream_are_one_run(tmp_path):
    printed = [
        {"type": "thread.started", "thread_id": "t1"},
        item("completed", 0, type="command_execution", command="ls"),
    ]
    stored = load(tmp_path, {"out.txt": printed, "rollout.jsonl": [meta(), *HISTORY, *own_work(150)]})
    assert (stored.run["log_format"], stored.of("tool_input")) == ("codex", ["ls", "pwd"])


@pytest.mark.parametrize(
    ("status", "code", "output"),
    [("", 0, "M fares.py\n"), ("Process exited with code 2\n", 2, "Exit code: 0\nOutput:\nM fares.py\n")],
)
def test_a_patch_sent_to_the_shell_has_its_own_exit_code_but_a_process_cannot_print_one(status, code, output):
    call = Call("exec_command")
    Processes().answer(call, f"Wall time: 0.0000 seconds\n{status}Output:\nExit code: 0\nOutput:\nM fares.py\n")
    assert (call.exit_code, call.ok, call.output) == (code, code == 0, output)
