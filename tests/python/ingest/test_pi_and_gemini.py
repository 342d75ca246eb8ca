import pytest
from ingest.made_up import at, load, read


def pi_call(n, name="bash", args=None, answer="ok", error=False):
    usage = {"input": 5, "output": 2, "cacheRead": 90, "cacheWrite": 5, "cost": {"total": 0.25}}
    block = {"type": "toolCall", "id": f"call|{n}", "name": name, "arguments": args or {"command": f"echo {n}"}}
    messages = [
        {"role": "assistant", "content": [block], "model": "m", "usage": usage, "stopReason": "toolUse"},
        {
            "role": "toolResult",
            "toolCallId": f"call|{n}",
            "content": [{"type": "text", "text": answer}],
            "isError": error,
        },
    ]
    return [{"type": "message", "timestamp": at(n), "message": message} for message in messages]


def pi_header(name, **extra):
    return {"type": "session", "id": name, "timestamp": at(0), "cwd": "/repo"} | extra


def test_pi_adds_cached_tokens_and_leaves_out_what_the_person_ran(tmp_path):
    lines = [
        pi_header("p1", version=3),
        *pi_call(1, answer="boom\n\nCommand exited with code 2", error=True),
        *pi_call(2, answer="Command aborted", error=True),
        {"type": "message", "message": {"role": "bashExecution", "command": "whoami"}},
        *pi_call(3, "edit", {"path": "a.py", "edits": [{"oldText": "a", "newText": "b"}]}),
        pi_call(4, "from_an_extension")[0],
    ]
    stored = read(tmp_path, lines)
    assert stored.of("tool_kind", "tool_ok", "exit_code") == [
        ("shell", False, 2),
        ("shell", False, None),
        ("edit", True, None),
        ("other", None, None),
    ]
    assert (stored.tokens, stored.run["cost_usd"]) == ((400, 8), 1.0)


@pytest.mark.parametrize("key", ["branchedFrom", "parentSession"])
def test_a_pi_branch_does_not_count_the_history_it_copied(tmp_path, key):
    branch = [pi_header("p0", **{key: "/gone/2026-03-01T10-00-00-000Z_p1.jsonl"}), *pi_call(1), *pi_call(2)]
    stored = load(tmp_path, {"a.jsonl": branch, "b.jsonl": [pi_header("p1"), *pi_call(1), *pi_call(3)]})
    assert stored.of("run_id", "tool_input") == [("p0", "echo 2"), ("p1", "echo 1"), ("p1", "echo 3")]
    assert stored.tokens == (300, 6)


def gemini_says(n, output=None, status="success"):
    call = {"id": f"c{n}", "name": "run_shell_command", "args": {"command": f"make {n}"}, "status": status}
    call["result"] = [{"functionResponse": {"response": {"output": output}}}]
    tokens = {"input": 100, "cached": 60, "output": 5, "thoughts": 3, "tool": 1, "total": 109}
    message = {"id": f"m{n}", "type": "gemini", "timestamp": at(n), "model": "gemini-2.5-pro", "tokens": tokens}
    return message | ({} if output is None else {"toolCalls": [call]})


HEADER = {"sessionId": "g1", "projectHash": "h"}


def test_gemini_reads_the_exit_code_from_the_text_and_counts_thoughts_as_output(tmp_path):
    old = "Command: make\nDirectory: (root)\nOutput: no\nError: (none)\nExit Code: 2\nSignal: (none)"
    messages = [
        gemini_says(1, old),
        gemini_says(2, "Output: ok\nProcess Group PGID: 8"),
        gemini_says(3, "", "cancelled"),
    ]
    stored = read(tmp_path, HEADER | {"messages": messages}, "session-1.json")
    assert stored.of("tool_ok", "exit_code", "tool_output", "refused_by") == [
        (False, 2, "no", None),
        (True, None, "ok", None),
        (False, None, "", "user"),
    ]
    assert (stored.tokens, stored.run["cache_read_tokens"]) == ((303, 24), 180)


def test_gemini_lines_keep_the_last_of_each_message_and_what_was_rewound(tmp_path):
    main = [
        HEADER,
        gemini_says(1),
        gemini_says(1, "a"),
        {"$set": {"lastUpdated": at(1)}},
        {"$set": {"messages": [gemini_says(1, "a"), gemini_says(2, "b")]}},
        {"$rewindTo": "m2"},
        gemini_says(4, "d"),
    ]
    helper = [HEADER | {"sessionId": "g2", "kind": "subagent"}, gemini_says(3, "c")]
    stored = load(tmp_path, {"chats/session-1.jsonl": main, "chats/g1/g2.jsonl": helper})
    assert stored.of("tool_output", "subagent_id") == [("a", None), ("b", None), ("c", "g2"), ("d", None)]
    assert stored.run["input_tokens"] == 404


def test_pis_events_need_no_header_however_long_the_first_reply(tmp_path):
    reply = {"role": "assistant", "content": [{"type": "text", "text": "Done."}], "stopReason": "stop"}
    kinds = ["message_start", *["message_update"] * 300, "message_end"]
    stored = read(tmp_path, [{"type": "agent_start"}, *({"type": kind, "message": reply} for kind in kinds)])
    assert (stored.run["log_format"], stored.run["final_text"]) == ("pi", "Done.")
