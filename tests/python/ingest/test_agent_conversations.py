"""What Claude Code, Codex, pi and Gemini CLI were asked and what they said, and how their runs ended."""

import json

import pytest
from ingest.made_up import asks, at, codex, load, meta, read, result, says, stream, table, use
from support import CORPUS, needs_corpus


def said(stored):
    """Each message as (who, text), where who is the role, `reasoning` or the kind of injection."""
    return [
        ("reasoning" if row["is_reasoning"] else row["injected"] or row["role"], row["text"])
        for row in table(stored.plane, "messages")
    ]


def typed(content, n, session="s1", **extra):
    line = {"type": "user", "sessionId": session, "uuid": f"p-{n}", "timestamp": at(2 * n)}
    return line | {"message": {"role": "user", "content": content}} | extra


def words(text):
    return [{"type": "text", "text": text}]


def item(role, text):
    return codex("response_item", type="message", role=role, content=[{"type": "input_text", "text": text}])


def event(kind, **payload):
    return codex("event_msg", type=kind, **payload)


@pytest.mark.parametrize(
    ("text", "extra", "kind"),
    [
        ("<command-name>/model</command-name>\n<command-args>opus</command-args>", {}, "notice"),
        ("<local-command-stdout>Set.</local-command-stdout>", {}, "notice"),
        ("<task-notification>done</task-notification>\nRead its output.", {}, "notice"),
        ("[Request interrupted by user]", {}, "interruption"),
        ("So far: nothing.", {"isCompactSummary": True}, "summary"),
        ("A skill's text.", {"isMeta": True}, "context"),
        ("Find the bug.", {"isSidechain": True, "agentId": "a1"}, "context"),
        ("<div>Why is this red?</div>", {}, "user"),
    ],
)
def test_claude_tells_who_wrote_a_users_turn(tmp_path, text, extra, kind):
    assert said(read(tmp_path, [typed(text, 0, **extra), says(words("Yes."), 1)]))[0] == (kind, text)


def test_claude_says_each_thing_once_and_in_order(tmp_path):
    queued = {"type": "queued_command", "prompt": "Docs too.", "commandMode": "prompt"}
    command = "<command-message>go</command-message><command-name>/go</command-name><command-args>on</command-args>"
    lines = [
        typed("<system-reminder>Be brief.</system-reminder>\nFix it.", 0, gitBranch="fares"),
        says([{"type": "thinking", "thinking": "Hm."}], 1, reply="m"),
        says([*words("Looking."), use("Bash", {"command": "ls"}, 2)], 2, reply="m"),
        result("ok", 2),
        {"type": "attachment", "sessionId": "s1", "uuid": "q", "attachment": queued},
        typed(command, 3),
        says(words("All"), 4, reply="n"),
        says(words("All done."), 5, reply="n"),
    ]
    stored = load(tmp_path, {"a.jsonl": lines + lines, "early.jsonl": lines[:4]})
    assert said(stored) == [
        ("reminder", "<system-reminder>Be brief.</system-reminder>"),
        ("user", "Fix it."),
        ("reasoning", "Hm."),
        ("assistant", "Looking."),
        ("user", "Docs too."),
        ("user", "/go on"),
        ("assistant", "All done."),
    ]
    assert (stored.run["final_text"], stored.run["branch"]) == ("All done.", "fares")


def test_a_claude_fork_keeps_only_its_own_words(tmp_path):
    first = [typed("Fix it.", 0), says(words("Fixed."), 1)]
    fork = [line | {"sessionId": "s2"} for line in first] + [typed("Undo.", 2, "s2"), says(words("Undone."), 3, "s2")]
    stored = load(tmp_path, {"a.jsonl": first, "b.jsonl": fork})
    assert [text for _, text in said(stored)] == ["Fix it.", "Fixed.", "Undo.", "Undone."]


def test_a_streams_result_is_said_only_if_no_line_said_it(tmp_path):
    for lines in ([says(words("Done."), 1)], []):
        assert said(read(tmp_path, stream(lines, result="Done.", num_turns=1))) == [("assistant", "Done.")]


@pytest.mark.parametrize("order", [1, -1])
def test_codex_events_do_not_double_its_items(tmp_path, order):
    git = {"repository_url": "https://me:hunter2@example.com/a/b.git", "branch": "main"}
    turn = [
        *[item("user", "Go on."), event("user_message", message="Go on.")][::order],
        *[item("assistant", "Done."), event("agent_message", message="Done.")][::order],
        event("task_complete", last_agent_message="Done."),
    ]
    context = [item("developer", "Ask first."), item("user", "# AGENTS.md instructions for /repo")]
    stored = read(tmp_path, [meta(git=git), *context, *turn, *turn])
    assert [who for who, _ in said(stored)] == ["context", "context", "user", "assistant", "user", "assistant"]
    assert (stored.run["repo"], stored.run["branch"]) == ("https://example.com/a/b.git", "main")


def test_a_codex_subagent_does_not_repeat_the_history_that_it_was_given(tmp_path):
    history = [item("user", "Fix it."), *asks("shell", {"command": "ls"}, "c1", "ok")]
    source = {"subagent": {"thread_spawn": {"parent_thread_id": "t1"}}}
    child = [
        meta("t2", source=source, forked_from_id="t1"),
        *history,
        item("user", "Look."),
        item("assistant", "Seen."),
    ]
    stored = load(tmp_path, {"a.jsonl": [meta(), *history, item("assistant", "Done.")], "b.jsonl": child})
    assert said(stored) == [("user", "Fix it."), ("context", "Look."), ("assistant", "Seen."), ("assistant", "Done.")]


def test_a_codex_summary_of_reasoning_does_not_repeat_the_one_before(tmp_path):
    lines = [
        codex("response_item", type="reasoning", summary=[{"text": text} for text in each]) for each in ("A", "AB")
    ]
    assert said(read(tmp_path, [meta(), *lines])) == [("reasoning", "A"), ("reasoning", "B")]


def test_a_codex_exec_item_is_said_once_as_it_grows(tmp_path):
    lines = [
        {"type": "thread.started", "thread_id": "t"},
        {"type": "item.completed", "item": {"id": "0", "type": "reasoning", "text": "Hm."}},
        {"type": "item.updated", "item": {"id": "1", "type": "agent_message", "text": "Do"}},
        {"type": "item.completed", "item": {"id": "1", "type": "agent_message", "text": "Done."}},
    ]
    assert said(read(tmp_path, lines)) == [("reasoning", "Hm."), ("assistant", "Done.")]


PI = {"type": "session", "id": "p", "cwd": "/repo"}
PI_CALL = {"type": "toolCall", "id": "c", "name": "bash", "arguments": {"command": "ls"}}


def test_pis_events_give_the_same_run_as_its_session(tmp_path):
    messages = [
        {"role": "user", "content": words("List.")},
        {"role": "assistant", "content": [PI_CALL], "stopReason": "toolUse", "usage": {"input": 7, "output": 2}},
        {"role": "toolResult", "toolCallId": "c", "content": words("a.py")},
        {"role": "assistant", "content": words("One file."), "stopReason": "stop"},
    ]
    messages = [each | {"timestamp": 1_772_359_200_000 + n} for n, each in enumerate(messages)]
    kinds = ("message_start", "message_update", "message_end", "turn_end")
    events = [PI, *({"type": kind, "message": each} for each in messages for kind in kinds)]
    events.append({"type": "agent_end", "messages": messages})
    session = [PI, *({"type": "message", "message": each} for each in messages)]
    for stored in (read(tmp_path, events), load(tmp_path, {"a.jsonl": events, "b.jsonl": session})):
        assert said(stored) == [("user", "List."), ("assistant", "One file.")]
        assert (stored.of("tool_input", "tool_output"), stored.tokens) == ([("ls", "a.py")], (7, 2))
        assert not stored.run["gaps"]


def test_pis_events_cut_inside_a_call_leave_a_gap(tmp_path):
    begun = {"type": "message_update", "message": {"role": "assistant", "content": [PI_CALL]}}
    assert [gap["kind"] for gap in read(tmp_path, [PI, begun]).run["gaps"]] == ["unrecorded_calls"]


def test_gemini_splits_attached_files_from_the_prompt(tmp_path):
    parts = [{"text": "Read @a.py"}, {"text": "\n--- Content from referenced files ---"}, {"text": "x = 1"}]
    lines = [
        {"sessionId": "g", "projectHash": "h"},
        {"id": "1", "type": "user", "content": parts},
        {"id": "2", "type": "gemini", "content": "It"},
        {"id": "2", "type": "gemini", "content": "It sets x.", "thoughts": [{"subject": "Hm", "description": "Easy."}]},
    ]
    assert said(read(tmp_path, lines)) == [
        ("user", "Read @a.py"),
        ("context", "--- Content from referenced files ---\nx = 1"),
        ("reasoning", "Hm\nEasy."),
        ("assistant", "It sets x."),
    ]


LIMITED = says(words("API Error: 429"), 1, model="<synthetic>", isApiErrorMessage=True, error="rate_limit")
FULL = event("error", message="No room.", codex_error_info="context_window_exceeded")


@pytest.mark.parametrize(
    ("lines", "outcome", "reason"),
    [
        ([LIMITED], "failed", "rate_limit"),
        ([LIMITED, says(words("Done."), 2)], "completed", None),
        (
            stream([], subtype="error_max_turns", terminal_reason="max_turns", num_turns=1),
            "error_max_turns",
            "max_turns",
        ),
        ([meta(), FULL], "failed", "context_window_exceeded"),
        ([meta(), FULL, event("task_started"), event("task_complete")], "completed", None),
        ([meta(), event("turn_aborted", reason="replaced")], "interrupted", "replaced"),
        ([PI, {"type": "message", "message": {"role": "assistant", "stopReason": "length"}}], "failed", "length"),
    ],
)
def test_the_harness_own_word_for_an_ending_is_kept(tmp_path, lines, outcome, reason):
    run = read(tmp_path, lines).run
    assert (run["outcome"], run["outcome_class"], run["final_text"] or "Done.") == (outcome, reason, "Done.")


def raw(path):
    text = path.read_text()
    return json.loads(text)["messages"] if path.suffix == ".json" else map(json.loads, text.splitlines())


def texts(content):
    blocks = words(content) if isinstance(content, str) else content
    return "\n".join(block["text"] for block in blocks if block.get("type") == "text").strip()


def in_claude(line):
    is_injected = line.get("isMeta") or line.get("isCompactSummary") or line.get("parent_tool_use_id")
    if line["type"] == "assistant" or (line["type"] == "user" and not is_injected and not line.get("isSynthetic")):
        text = texts(line["message"]["content"])
        if text.startswith("<command-message>simplify"):
            return "user", "/simplify"
        is_notice = text.startswith(("[Request interrupted", "<task-notification>", "<command-name>", "<local-command"))
        return None if is_notice or line["message"].get("model") == "<synthetic>" else (line["type"], text)


def in_codex(line):
    """The events, as the reader goes by the items."""
    held = line.get("payload") or line.get("item") or {}
    if role := {"user_message": "user", "agent_message": "assistant"}.get(held.get("type")):
        return role, (held.get("message") or held.get("text") or "").strip()


def in_pi(line):
    if line["type"] == "message" and line["message"]["role"] in ("user", "assistant"):
        return line["message"]["role"], texts(line["message"]["content"])


def in_gemini(line):
    if role := {"user": "user", "gemini": "assistant"}.get(line["type"]):
        return role, line["content"].strip()


@needs_corpus
@pytest.mark.parametrize(
    ("pattern", "spoken"),
    [
        ("claude-code/entireio-git-sync/**/aefcb05b*.jsonl", in_claude),
        ("claude-code/cxcscmu*/financial*/claude-code.txt", in_claude),
        ("codex/entireio-git-sync/sessions/2026/04/13/*.jsonl", in_codex),
        ("codex/yuanyuan*/codex-events.jsonl", in_codex),
        ("pi/entireio-auth-go/**/*.jsonl", in_pi),
        ("gemini-cli/entireio-cli/**/session-2026-01-15*.json", in_gemini),
    ],
)
def test_prompts_and_replies_match_the_raw_file(tmp_path, pattern, spoken):
    (path,) = CORPUS.glob(pattern)
    expected = [pair for pair in map(spoken, raw(path)) if pair and pair[1]]
    found = [pair for pair in said(read(tmp_path, path.read_text(), path.name)) if pair[0] in ("user", "assistant")]
    assert expected
    assert found == expected
