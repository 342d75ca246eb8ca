"""The readers of OpenCode, Copilot CLI, Cursor, Cline and Qwen Code."""

import json
import sqlite3
from contextlib import closing

import pytest
from ingest import made_up_coders as made
from ingest.made_up import load, read, table
from ingest.planted import FORMATS
from support import CORPUS

from autopilot.ingest import ingest

SHARED = CORPUS.parent
ENDING = ("tool_ok", "exit_code", "refused_by")
PATCH = "*** Begin Patch\n*** Add File: a.py\n+1\n*** End Patch"


def said(plane, role):
    return [row["text"] for row in table(plane, "messages") if row["role"] == role and not row["is_reasoning"]]


def gaps(stored):
    return [gap["kind"] for run in stored.runs for gap in run["gaps"] or []]


def files(stored):
    return [(file["path"], file["action"]) for touched in stored.of("files") for file in touched or []]


@pytest.mark.parametrize(
    "form", ["opencode", "opencode_2", "copilot", "cursor_stream", "cursor_transcript", "cline", "cline_task", "qwen"]
)
def test_the_prompt_the_commands_and_the_reply(tmp_path, form):
    stored = load(tmp_path, FORMATS[form]("n", "make"))
    assert (said(stored.plane, "user"), said(stored.plane, "assistant")) == (["Go."], ["Done."])
    assert stored.of("tool_kind", "tool_input")[:2] == [("shell", "ls n"), ("shell", "make")]
    assert (stored.run["final_text"], gaps(stored)) == ("Done.", [])


def test_opencode_endings_files_and_cost(tmp_path):
    parts = [
        made.opencode_tool("1", "bash", {"command": "false"}, metadata={"exit": 2}),
        made.opencode_tool("2", "bash", {"command": "sleep 999"}, metadata={"exit": None}),
        made.opencode_tool("3", "bash", {"command": "rm x"}, status="error", error="The user rejected permission to"),
        made.opencode_tool("4", "patch", {"patchText": PATCH}),
    ]
    for stored in (
        read(tmp_path, made.opencode("a", *parts), "a.json"),
        read(tmp_path, made.opencode_stream("a", *parts)),
    ):
        assert stored.of(*ENDING) == [(False, 2, None), (False, None, None), (False, None, "user"), (True, None, None)]
        assert (stored.tokens, stored.run["cost_usd"], files(stored)) == ((100, 10), 0.5, [("a.py", "write")])
    assert gaps(read(tmp_path, made.opencode_stream("a", *parts)[:-1])) == ["cut_off"]


def test_an_opencode_subagent_joins_its_parent_and_a_fork_counts_once(tmp_path):
    parent = made.opencode("a", made.opencode_tool("1", "task", {"prompt": "Go."}, metadata={"sessionId": "ses_b"}))
    assert gaps(load(tmp_path, {"a.json": parent})) == ["missing_subagent"]
    fork = parent | {"info": {"id": "ses_c", "title": "a (fork #1)"}}
    stored = load(tmp_path, {"b.json": made.opencode("b", *made.opencode_bash("b"), parentID="ses_a"), "c.json": fork})
    assert (stored.run["run_id"], len(stored.calls), stored.tokens, gaps(stored)) == ("ses_a", 2, (200, 20), [])


def test_opencodes_store_is_read_with_its_write_ahead_log_and_left_as_it_was(tmp_path):
    def save(store, name):
        store.execute("insert into session values (?, '/repo')", [f"ses_{name}"])
        for n, message in enumerate(made.opencode(name, *made.opencode_bash(name))["messages"]):
            keys = [f"{name}{n}", f"ses_{name}"]
            store.execute("insert into message values (?, ?, ?, ?)", [*keys, n, json.dumps(message["info"])])
            for at, part in enumerate(message["parts"]):
                store.execute("insert into part values (?, ?, ?, ?)", [*keys, at, json.dumps(part)])

    path = tmp_path / "logs" / "open?code #1.db"
    path.parent.mkdir()
    with closing(sqlite3.connect(path, isolation_level=None)) as store:
        store.executescript(
            """pragma journal_mode = wal; create table session (id, directory);
            create table message (id, session_id, time_created, data);
            create table part (message_id, session_id, id, data)"""
        )
        save(store, "a")
    before = path.read_bytes()
    assert (load(tmp_path).of("tool_input"), list(path.parent.iterdir())) == (["ls a"], [path])
    with closing(sqlite3.connect(path, isolation_level=None)) as store:
        save(store, "b")
        assert (load(tmp_path).of("tool_input"), path.read_bytes()) == (["ls a", "ls b"], before)
        store.execute("update part set data = '{' where session_id = 'ses_b' and data like '%bash%'")
        assert [run["damaged_lines"] or 0 for run in load(tmp_path).runs] == [0, 1]


def test_opencode_2_endings_subagents_and_forks(tmp_path):
    def failed(call_id, kind, message):
        return made.opencode_2_tool(call_id, "shell", {}, status="error", error={"type": kind, "message": message})

    parent = made.opencode_2(
        "a",
        made.opencode_2_tool("1", "shell", {"command": "false"}, metadata={"exit": 2}),
        failed("2", "aborted", "The user declined this tool call"),
        failed("3", "permission.rejected", "No."),
        made.opencode_2_tool("4", "subagent", {"prompt": "Look."}, metadata={"sessionID": "ses_b"}),
    )
    stored = load(tmp_path, {"a.json": parent})
    assert stored.of(*ENDING)[:3] == [(False, 2, None), (False, None, "user"), (False, None, "permission")]
    assert (stored.run["outcome"], stored.run["cwd"], gaps(stored)) == ("completed", "/repo", ["missing_subagent"])
    fork = parent | {"info": {"id": "ses_0", "title": "Another way", "fork": {"sessionID": "ses_a"}}}
    stored = load(tmp_path, {"b.json": made.opencode_2("b", parentID="ses_a"), "c.json": fork})
    assert (stored.run["run_id"], len(stored.calls), stored.tokens, gaps(stored)) == ("ses_a", 4, (200, 20), [])


@pytest.mark.parametrize("is_upgraded", [False, True])
def test_opencode_2s_store_has_content_in_a_reply_or_beside_it(tmp_path, is_upgraded):
    first, second = (made.opencode_2_tool(line, "shell", {"command": line}) for line in ("ls", "make"))
    (tmp_path / "logs").mkdir()
    with closing(sqlite3.connect(tmp_path / "logs/opencode.db", isolation_level=None)) as store:
        store.executescript(
            """create table session_v2 (id); insert into session_v2 values ('ses_a');
            create table session_message (id, type, session_id, seq, data);
            create table session_part (message_id, session_id, ordinal, data)"""
        )
        if is_upgraded:
            store.executescript(
                """create table session (id); insert into session values ('ses_a');
                create table message (id, session_id, time_created, data);
                insert into message values ('m', 'ses_a', 1, '{"role": "user"}');
                create table part (message_id, session_id, id, data)"""
            )
        for n, message in reversed(list(enumerate(made.opencode_2("a", second)["messages"]))):
            row = [message.pop("id"), message.pop("type"), n, json.dumps(message)]
            store.execute("insert into session_message values (?, ?, 'ses_a', ?, ?)", row)
        store.execute("insert into session_part values ('msg_a3', 'ses_a', 0, ?)", [json.dumps(first)])
    stored = load(tmp_path)
    assert (stored.of("tool_input"), stored.tokens, gaps(stored)) == (["ls", "make"], (100, 10), [])
    assert (said(stored.plane, "user"), stored.run["final_text"]) == (["Go."], "Done.")


def test_copilots_bookkeeping_names_tools_and_commands_and_is_no_work(tmp_path):
    start, (kind, ended) = made.copilot_call("1", "bash", {"command": "false"})
    notes = [
        ("commands.changed", {"commands": [{"name": "review"}]}),
        ("sandbox.decision", {"command": "false"}),
        ("session.completion_receipt", {"finalTool": {"toolName": "bash"}}),
    ]
    stored = read(tmp_path, made.copilot("a", start, (kind, ended | {"shellExecution": {"exitCode": 1}}), *notes))
    assert (stored.of(*ENDING), gaps(stored)) == ([(False, 1, None)], [])


def test_copilot_endings_subagents_and_place(tmp_path):
    task = made.copilot_call("4", "task", {"prompt": "Look."})
    events = [
        *made.copilot_call("1", "bash", {"command": "false"}, "no\n<shellId: 0 completed with exit code 1>"),
        *made.copilot_call("2", "bash", {"command": "rm x"}, error={"message": "No.", "code": "denied"}),
        *made.copilot_call("3", "hub-find", {}, mcpServerName="hub", mcpToolName="find"),
        task[0],
        ("subagent.started", {"toolCallId": "4"}, {"agentId": "x"}),
    ]
    inner = [(*event, {"agentId": "x"}) for event in made.copilot_call("5", "create", {"path": "a.py"})]
    stored = read(tmp_path, made.copilot("a", *events, *inner, task[1]))
    assert stored.of(*ENDING)[:2] == [(False, 1, None), (False, None, "permission")]
    assert stored.of("tool_kind")[2] == "mcp"
    assert (stored.run["repo"], stored.run["branch"], gaps(stored)) == ("acme/shop", "fix", [])
    assert files(stored) == [("a.py", "write")]
    assert gaps(read(tmp_path, made.copilot("a", *events, task[1]))) == ["missing_subagent"]


@pytest.mark.parametrize("second", [(200, 30), (300, 40)], ids=["counted afresh", "counted on"])
def test_a_resumed_copilot_session_counts_each_token_once(tmp_path, second):
    def sitting(own, given, output):
        metrics = {"usage": {"inputTokens": given, "outputTokens": output}, "totalNanoAiu": given * 10**9}
        return ("assistant.message", {"outputTokens": own}), ("session.shutdown", {"modelMetrics": {"m": metrics}})

    stored = read(tmp_path, made.copilot("a", *sitting(10, 100, 10), *sitting(30, *second)))
    assert (stored.tokens, stored.run["cost_usd"]) == ((300, 40), 3)


def test_cursor_endings_and_a_reply_in_pieces(tmp_path):
    lines = made.cursor_stream(
        "a",
        ("shell", {"command": "false"}, {"failure": {"exitCode": 1, "stderr": "no"}}),
        ("shell", {"command": "rm x"}, {"rejected": {"reason": ""}}),
        ("delete", {"path": "a.py"}, {"success": {}}),
        ("task", {"prompt": "Look."}, {"success": {}}),
    )
    pieces = [
        lines[-2] | {"message": {"content": [made.words(each)]}, "timestamp_ms": made.START} for each in ("Do", "ne.")
    ]
    stored = read(tmp_path, [*lines[:-2], *pieces, *lines[-2:]])
    assert stored.of(*ENDING)[:2] == [(False, 1, None), (False, None, "user")]
    assert (files(stored), said(stored.plane, "assistant")) == ([("a.py", "delete")], ["Done."])
    assert gaps(stored) == ["missing_subagent"]


def test_a_cursor_transcript_needs_its_subagents_and_a_call(tmp_path):
    assert gaps(read(tmp_path, made.cursor())) == ["unrecorded_calls"]
    assert gaps(load(tmp_path, {"agent-transcripts/a/a.jsonl": made.cursor(("Task", {}))})) == ["missing_subagent"]
    stored = load(tmp_path, {"agent-transcripts/a/subagents/b.jsonl": made.cursor(("StrReplace", {"path": "a.py"}))})
    assert (stored.run["run_id"], files(stored), gaps(stored)) == ("a", [("a.py", "modify")], [])


def test_cline_runs_several_commands_in_a_call_and_has_subagents(tmp_path):
    reports = [
        {"query": "ls", "success": True},
        {"query": "git", "success": False, "error": "Command exited with code 3"},
    ]
    commands = ("run_commands", {"commands": ["ls", {"command": "git", "args": ["push"]}]}, reports)
    stored = load(tmp_path, {"a.json": made.cline("a", commands, ("spawn_agent", {"task": "Look."}, "ok"))})
    assert (stored.of("tool_input", *ENDING)[0], gaps(stored)) == (
        ("ls\ngit push", False, 3, None),
        ["missing_subagent"],
    )
    child = made.cline("a__b", ("read_files", {"files": [{"path": "a.py"}]}, "ok"), agent="subagent")
    stored = load(tmp_path, {"b.json": child})
    assert (stored.run["cost_usd"], stored.tokens, files(stored), gaps(stored)) == (
        1,
        (200, 20),
        [("a.py", "read")],
        [],
    )


def test_clines_xml_tools(tmp_path):
    command = "<execute_command>\n<command>sort <in >out</command>\n</execute_command>"
    heading = "[execute_command for 'sort <in >out'] Result:"
    written = "<write_to_file><path>a.xml</path><content><path>b</path></content></content></write_to_file>"
    history = made.cline_task(
        (f"<thinking>Hm.</thinking>{command}", heading, "Command failed with exit code 2.\nOutput:\nno"),
        (command, heading, "The user denied this operation.\n<feedback>\nNot that.\n</feedback>"),
        (written, "[write_to_file for 'a.xml'] Result:\nSaved."),
    )
    request = {"tokensIn": 70, "tokensOut": 10, "cacheReads": 30, "cost": 0.5}
    panel = [{"ts": made.START, "type": "say", "say": "api_req_started", "text": json.dumps(request)}]
    stored = load(tmp_path, {"api_conversation_history.json": history, "ui_messages.json": panel})
    assert stored.of("tool_input", *ENDING)[:2] == [
        ("sort <in >out", False, 2, None),
        ("sort <in >out", False, None, "user"),
    ]
    assert (said(stored.plane, "user"), said(stored.plane, "assistant")) == (["Go.", "Not that."], ["Done."])
    assert (files(stored), stored.tokens, stored.run["cwd"], gaps(stored)) == (
        [("a.xml", "write")],
        (100, 10),
        "/repo",
        [],
    )
    unknown = made.cline_task(("<launch><what>it</what></launch>", "[launch] Result:", "ok"))
    assert gaps(read(tmp_path, unknown, "a.json")) == ["unrecorded_calls"]


def test_the_input_of_clines_extension_lacks_the_cache_and_its_panel_tells_reads_from_writes(tmp_path):
    prompt, reply = made.cline_task()
    history = [prompt, reply | {"metrics": {"tokens": {"prompt": 5, "completion": 10, "cached": 95}}}]
    assert load(tmp_path, {"api_conversation_history.json": history}).tokens == (100, 10)
    request = {"tokensIn": 5, "tokensOut": 10, "cacheReads": 60, "cacheWrites": 35}
    stored = load(tmp_path, {"ui_messages.json": [{"say": "api_req_started", "text": json.dumps(request)}]})
    assert (stored.tokens, stored.run["cache_read_tokens"]) == ((100, 10), 60)


def test_the_examples_in_clines_system_prompt_and_its_reasoning_are_no_calls(tmp_path):
    example = "<execute_command><command>git push</command></execute_command>"
    prompt, reply = made.cline_task()
    history = [{"role": "system", "content": example}, prompt, {"type": "reasoning", "text": example}, reply]
    stored = read(tmp_path, history, "a.json")
    assert (stored.of("tool_name"), stored.run["cwd"], gaps(stored)) == (["attempt_completion"], "/repo", [])


def test_qwen_endings_and_subagents(tmp_path):
    output = "Command: false\nDirectory: (root)\nOutput: no\nError: (none)\nExit Code: 1\nSignal: (none)"
    chat = made.qwen(
        "a",
        ("run_shell_command", {"command": "false"}, {"output": output}, {"status": "success"}),
        ("run_shell_command", {"command": "rm x"}, {"error": "No."}, {"errorType": "execution_denied"}),
        ("agent", {"prompt": "Look."}, {"output": "ok"}, {}),
    )
    stored = load(tmp_path, {"a.jsonl": chat})
    assert stored.of(*ENDING, "tool_output")[:2] == [(False, 1, None, "no"), (False, None, "permission", "No.")]
    assert (stored.tokens, stored.run["branch"], gaps(stored)) == ((100, 10), "fix", ["missing_subagent"])
    child = made.qwen("a", ("edit", {"file_path": "a.py"}, {"output": "ok"}, {}), isSidechain=True, agentId="b")
    stored = load(tmp_path, {"subagents/a/agent-b.jsonl": child})
    assert (stored.tokens, files(stored), gaps(stored)) == ((200, 20), [("a.py", "modify")], [])


def test_qwens_stream_counts_its_cache_once(tmp_path):
    *lines, result = FORMATS["qwen_stream"]("a", "make")["log.jsonl"]
    usage = {"input_tokens": 100, "output_tokens": 10, "cache_read_input_tokens": 60}
    stored = read(tmp_path, [*lines, result | {"usage": usage}])
    assert (stored.run["harness"], stored.tokens) == ("qwen-code", (100, 10))


def qwen_turn(n):
    """Each turn takes 100 tokens and gives 10, and its result counts the turns before it too."""

    def usage(turns):
        return {"input_tokens": 100 * turns, "output_tokens": 10 * turns, "cache_read_input_tokens": 60 * turns}

    lines = [
        {"type": "system", "subtype": "init", "qwen_code_version": "0.11.0", "model": "qwen3-coder-plus"},
        {"type": "assistant", "message": {"id": f"m{n}", "content": [made.words(f"Step {n}.")], "usage": usage(1)}},
        {"type": "result", "subtype": "success", "usage": usage(n)},
    ]
    return [line | {"session_id": "a"} for line in lines]


@pytest.mark.parametrize("turns", [[[1, 2, 3]], [[1], [2], [3]]], ids=["in one file", "resumed into others"])
def test_qwens_running_total_counts_once(tmp_path, turns):
    stored = load(tmp_path, {f"{held[0]}.jsonl": [line for n in held for line in qwen_turn(n)] for held in turns})
    assert (stored.tokens, stored.run["cache_read_tokens"], stored.run["final_text"]) == ((300, 30), 180, "Step 3.")
    assert {row["model_id"] for row in table(stored.plane, "requests")} == {"qwen3-coder-plus"}


def test_a_qwen_subagent_that_only_answers_hides_nothing(tmp_path):
    first, reply, result = qwen_turn(1)
    asked = {"id": "m0", "content": [{"type": "tool_use", "id": "c", "name": "task", "input": {"prompt": "Say."}}]}
    answer = {"type": "user", "message": {"content": [{"type": "tool_result", "tool_use_id": "c", "content": "ok"}]}}
    lines = [first, reply | {"message": asked}, reply | {"parent_tool_use_id": "c"}, answer, result]
    assert gaps(read(tmp_path, lines)) == []
    assert gaps(read(tmp_path, lines[:2] + lines[3:])) == ["missing_subagent"]


def _raw_turns(path):
    """Each role and its blocks, straight from a public log."""
    if path.suffix == ".db":
        with closing(sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)) as store:
            rows = store.execute("select m.data, p.data from part p join message m on m.id = message_id").fetchall()
        return [(json.loads(info)["role"], [json.loads(part)]) for info, part in rows]
    if path.suffix == ".json":
        messages = json.loads(path.read_text())["messages"]
        return [(each.get("info", each)["role"], each.get("parts") or each.get("content", [])) for each in messages]
    turns = []
    for line in map(json.loads, path.read_text().splitlines()):
        role, _, kind = (line.get("role") or line["type"]).partition(".")
        if "message" in line:
            turns.append((role, line["message"].get("content") or line["message"]["parts"]))
        elif kind in ("message", "task_complete"):
            turns.append(
                (
                    role.replace("session", "assistant"),
                    [made.words(line["data"].get("content", line["data"].get("summary")))],
                )
            )
        elif "part" in line:
            turns.append(("assistant", [line["part"]]))
    return turns


@pytest.mark.parametrize("folder", ["opencode", "copilot-cli", "cursor", "cline", "qwen-code"])
def test_the_prompts_and_replies_of_public_logs_are_those_in_the_files(tmp_path, folder):
    if not (paths := sorted(SHARED.glob(f"formats/{folder}/*/*"))):
        pytest.skip("The public logs are not here.")
    for path in paths:
        ingest([path], plane := tmp_path / path.name)
        raw = {"user": [], "assistant": []}
        for role, blocks in _raw_turns(path):
            for block in blocks:
                if block.get("type", "text") == "text" and not (block.get("thought") or block.get("synthetic")):
                    words = block.get("text", "").removeprefix("<user_query>").removesuffix("</user_query>")
                    raw.get(role, []).append(words.removesuffix("[REDACTED]").strip())
        for role, expected in raw.items():
            assert sorted(said(plane, role)) == sorted(filter(None, expected)), (path.name, role)
        assert raw["assistant"]


@pytest.mark.parametrize(
    ("reason", "who"),
    [
        ("The user denied this edit.", "user"),
        ("User rejected it", "user"),
        ("Cancelled because the user sent another message.", "user"),
        ("Tool editor was blocked by a runtime hook", "hook"),
        ('Tool "editor" is disabled by policy', "policy"),
        ('Tool "editor" requires approval, and nobody is there', "approval"),
        ("Permission request was cancelled", "approval"),
        ("Not on a Friday -- NOT a tool or system failure.", "approval"),
        ("The disk is full", None),
        ("The pull request requires approval", None),
    ],
)
def test_who_kept_clines_call_from_running(tmp_path, reason, who):
    asked = {"commands": ["make clean"]}
    printed = [{"query": "make clean", "success": False, "error": reason}]
    log = made.cline("a", ("run_commands", asked, json.dumps({"error": reason})), ("run_commands", asked, printed))
    assert read(tmp_path, log, "a.json").of("tool_ok", "refused_by") == [(False, who), (False, None)]


def test_clines_extension_refuses_a_command_by_its_permissions(tmp_path):
    error = "The tool execution failed with the following error:\n<error>\nIt is blocked by CLINE_COMMAND_PERMISSIONS"
    turn = ("<execute_command><command>make</command></execute_command>", "[execute_command] Result:", error)
    assert read(tmp_path, made.cline_task(turn), "a.json").of("refused_by") == ["permission", None]


def qwen_script(source, *nested, details=None):
    lines = made.qwen("a", ("exec", {"source": source}, {"output": "printed"}, details or {}))
    for n, (tool, response, told) in enumerate(nested):
        message = {"parts": [{"functionResponse": {"id": f"inner{n}", "name": tool, "response": response}}]}
        own = {"uuid": f"inner{n}", "subtype": "code_mode_tool_result", "message": message, "toolCallResult": told}
        lines.insert(-2, lines[-2] | own)
    return lines


def test_qwens_script_stands_for_the_calls_written_in_it(tmp_path):
    source = """await tools.write_file({file_path: "a.py", content: ""}); const command = 'make check';
        await tools.run_shell_command({command}); await tools.run_shell_command({command: "git push"})"""
    stored = read(tmp_path, qwen_script(source))
    assert stored.of("tool_kind", "tool_input", *ENDING) == [("shell", "make check\ngit push", None, None, None)]
    assert (files(stored), gaps(stored)) == ([("a.py", "write")], [])
    failed = ("run_shell_command", {"output": "Exit Code: 2"}, {})
    denied = ("run_shell_command", {"error": "No."}, {"errorType": "execution_denied"})
    stored = read(tmp_path, qwen_script(source, ("write_file", {"output": "ok"}, {}), failed, denied))
    assert (stored.of("tool_input", *ENDING), gaps(stored)) == ([("make check", False, 2, None)], [])
    assert read(tmp_path, qwen_script(source, details=denied[2])).of("refused_by") == ["permission"]


@pytest.mark.parametrize(
    "hidden",
    ["tools.run_shell_command({command: pick()})", "tools[pick()]({})", "const run = tools.run_shell_command; run(it)"],
)
def test_a_script_that_computes_a_call_is_not_taken_for_read(tmp_path, hidden):
    source = f"await tools.run_shell_command({{command: 'ls'}}); {hidden}"
    assert read(tmp_path, qwen_script(source)).of("tool_input_clipped") == [True]


def test_a_nested_result_with_no_call_in_its_script_is_a_gap(tmp_path):
    log = qwen_script("await tools.glob({pattern: '*'})", ("edit", {"output": "ok"}, {}))
    assert gaps(read(tmp_path, log)) == ["unrecorded_calls"]


@pytest.mark.parametrize("blank", ["REDACTED", "[redacted]", "ses_REDACTED", "<REDACTED:session-id>", "*****"])
@pytest.mark.parametrize("keys", [["id"], ["parentID"], ["id", "parentID"]])
def test_a_blanked_id_joins_no_sessions(tmp_path, blank, keys):
    blanked = dict.fromkeys(keys, blank)
    logs = {f"{name}.json": made.opencode(name, *made.opencode_bash(name), **blanked) for name in "ab"}
    stored = load(tmp_path, logs | {"copy.json": logs["a.json"]})
    assert sorted(stored.of("tool_input", run=run["run_id"]) for run in stored.runs) == [["ls a"], ["ls b"]]
    assert stored.tokens == (200, 20)
    assert blank not in [run[name] for run in stored.runs for name in ("run_id", "session_id")]


def test_subagents_with_blanked_ids_are_counted_one_by_one(tmp_path):
    tasks = [made.opencode_tool(f"t{n}", "task", {}, metadata={"sessionId": "REDACTED"}) for n in (1, 2)]
    b, c = (made.opencode(name, *made.opencode_bash(name), id="REDACTED", parentID="ses_a") for name in "bc")
    assert gaps(load(tmp_path, {"a.json": made.opencode("a", *tasks), "b.json": b})) == ["missing_subagent"]
    stored = load(tmp_path, {"c.json": c})
    assert (gaps(stored), stored.tokens) == ([], (300, 30))


def test_a_pseudonym_is_still_an_id(tmp_path):
    logs = {f"{name}.json": made.opencode(name, parentID="REDACTED_7") for name in "ab"}
    assert load(tmp_path, logs).run["run_id"] == "REDACTED_7"
