"""Tokens, costs and exit codes that Claude Code, Codex, pi and Gemini CLI state in unusual places."""

import pytest
from ingest.made_up import MODEL, at, codex, load, meta, read, result, says, spent, stream, table, use


def tokens(size):
    return {"input_tokens": size, "output_tokens": size // 10}


def exec_turn(total):
    return [{"type": "thread.started", "thread_id": "t"}, {"type": "turn.completed", "usage": tokens(total)}]


def claude_turn(n, own, total):
    stated = {MODEL: {"inputTokens": total, "outputTokens": total // 10}}
    return stream([says([use("Bash", {"command": "ls"}, n)], n)], usage=tokens(own), modelUsage=stated)


@pytest.mark.parametrize(
    ("turns", "total"),
    [
        ([exec_turn(1000), exec_turn(2500), exec_turn(3000)], 3000),
        ([claude_turn(1, 1000, 1000), claude_turn(2, 1500, 2500), claude_turn(3, 500, 3000)], 3000),
        ([claude_turn(1, 1000, 1000), claude_turn(2, 2500, 2500)], 3500),
    ],
)
def test_a_resumed_session_counts_once_in_one_file_or_several(tmp_path, turns, total):
    assert read(tmp_path, [line for turn in turns for line in turn]).tokens == (total, total // 10)
    assert load(tmp_path, {f"{9 - n}.jsonl": turn for n, turn in enumerate(turns)}).tokens == (total, total // 10)


def spoken_turn(commands, reply, end):
    items = [{"type": "command_execution", "command": command, "exit_code": 0} for command in commands]
    items.append({"type": "agent_message", "text": reply})
    lines = [{"type": "item.completed", "item": item | {"id": f"item_{n}"}} for n, item in enumerate(items)]
    return [{"type": "thread.started", "thread_id": "t"}, {"type": "turn.started"}, *lines, *end]


@pytest.mark.parametrize(
    ("names", "end", "outcome"),
    [
        (["c", "b", "a"], exec_turn(3000)[1:], ("completed", None)),
        (["turn-8", "turn-9", "turn-10"], [{"type": "turn.failed", "error": {"message": "busy"}}], ("failed", "busy")),
        (["1", "2", "3"], [], (None, None)),
    ],
)
def test_a_session_resumed_into_several_files_reads_as_it_does_in_one(tmp_path, names, end, outcome):
    turns = [
        spoken_turn(["ls"], "First.", exec_turn(1000)[1:]),
        spoken_turn(["pwd", "id", "date"], "Second.", exec_turn(2000)[1:]),
        spoken_turn(["make"], "Third.", end),
    ]
    files = {f"{name}.jsonl": turn for name, turn in zip(names, turns, strict=True)} | {"z-cut.jsonl": turns[1][:4]}
    for stored in (read(tmp_path, [line for turn in turns for line in turn]), load(tmp_path, files)):
        assert stored.of("tool_input") == ["ls", "pwd", "id", "date", "make"]
        assert (stored.run["final_text"], stored.run["outcome"], stored.run["outcome_class"]) == ("Third.", *outcome)
        commands = dict(stored.of("seq", "tool_input"))
        said = [(row["text"], commands.get(row["next_span_seq"])) for row in table(stored.plane, "messages")]
        assert said == [("First.", "pwd"), ("Second.", "make"), ("Third.", None)]


def test_a_codex_total_that_falls_has_started_again(tmp_path):
    assert read(tmp_path, exec_turn(3000) + exec_turn(1000)).tokens == (4000, 400)


def test_responses_with_one_id_are_told_apart(tmp_path):
    lines = []
    for n, size in enumerate([1000, 1000, 2000, 3000]):  # the first response makes two calls
        lines += [says([use("Bash", {"command": f"ls {n}"}, n)], n, usage=tokens(size), reply="same"), result("ok", n)]
    stored = load(tmp_path, {"a.jsonl": lines + lines, "early.jsonl": lines[:2]})
    assert (stored.tokens, len(stored.calls)) == ((6000, 600), 4)
    subagent = says("Seen.", 9, usage=tokens(500), reply="same", isSidechain=True, agentId="a1")
    assert load(tmp_path, {"agent-a1.jsonl": [subagent]}).tokens == (6500, 650)


def test_an_advisors_tokens_are_added(tmp_path):
    parts = [{"type": "message"} | tokens(1000), {"type": "advisor_message", "model": MODEL} | tokens(5000)]
    usage = tokens(1000) | {"iterations": parts}
    assert read(tmp_path, [says("A.", n, usage=usage, reply="m") for n in (1, 2)]).tokens == (6000, 600)


@pytest.mark.parametrize(("model", "cost"), [("claude-opus-5", 0.015), ("claude-opus-4-6", 0.045), (MODEL, None)])
def test_fast_mode_costs_its_own_rate_or_is_unpriced(tmp_path, model, cost):
    line = says("A.", 1, usage=tokens(1000) | {"speed": "fast"}, model=model)
    assert read(tmp_path, [line]).run["cost_usd"] == cost


@pytest.mark.parametrize("order", [1, -1])
def test_codex_requests_that_no_total_takes_in_are_added(tmp_path, order):
    def record(name, size):
        return codex("token_usage_record", response_id=name, usage=tokens(size) | {"cached_input_tokens": size // 2})

    lines = [meta(), *[record("a", 1000), spent(1000, 1000)][::order], record("compaction", 50_000), spent(1000, 0)]
    lines += [*[record("b", 2000), spent(3000, 2000)][::order], record("last", 400)]
    assert load(tmp_path, {"a.jsonl": lines, "early.jsonl": lines[:2]}).tokens == (53_400, 5340)


def test_codex_cache_writes_cost_more(tmp_path):
    usage = tokens(1000) | {"cache_write_input_tokens": 1000}
    count = codex("event_msg", type="token_count", info={"total_token_usage": usage, "last_token_usage": usage})
    run = read(tmp_path, [meta(), codex("turn_context", model=MODEL), count]).run
    assert run["cost_usd"] == pytest.approx((1000 * 3.75 + 100 * 15) / 1e6)


def test_pi_counts_what_it_spends_between_replies(tmp_path):
    usage = {"input": 100, "output": 10, "cost": {"total": 0.25}}
    entries = [{"type": "compaction", "summary": "A."}, {"type": "branch_summary", "summary": "B."}, {"type": "usage"}]
    lines = [{"type": "session", "id": "p", "cwd": "/"}, *(e | {"timestamp": at(1), "usage": usage} for e in entries)]
    stored = read(tmp_path, lines)
    assert (stored.tokens, stored.run["cost_usd"]) == ((300, 30), 0.75)


def test_geminis_exit_code_is_read_inside_its_wrapper(tmp_path):
    output = "<untrusted_context>\nOutput: no\nExit Code: 2\nProcess Group PGID: 4\n</untrusted_context>"
    call = {"id": "c", "name": "run_shell_command", "args": {"command": "make"}, "status": "success"}
    call["result"] = [{"functionResponse": {"response": {"output": output}}}]
    lines = [{"sessionId": "g", "projectHash": "h"}, {"id": "1", "type": "gemini", "toolCalls": [call]}]
    assert read(tmp_path, lines).of("tool_ok", "exit_code", "tool_output") == [(False, 2, "no")]
