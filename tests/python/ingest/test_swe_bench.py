import json

import pytest
from ingest.made_up import load, read

TASK = "shop__cart-12"


def traj(*actions, cost=0.5, **extra):
    stats = {"tokens_sent": 70, "tokens_received": 7, "instance_cost": cost, "total_cost": 99}
    steps = [{"action": action, "observation": "ok", "state": '{"working_dir": "/repo"}'} for action in actions]
    return {"trajectory": steps, "history": [], "info": {"exit_status": "submitted", "model_stats": stats}} | extra


def test_swe_agent_actions_are_its_tools_or_the_shell(tmp_path):
    actions = [
        "str_replace_editor view /repo/a.py --view_range 1 9",
        "str_replace_editor create '/repo/b c.py' --file_text 'it\"s'",
        "open a.py 10",
        "edit 10:12\nrm -rf x\nend_of_edit",
        "search_dir total src",
        "cd /repo && find . -name x",
        "",
        "submit",
    ]
    config = json.dumps({"agent": {"model": {"name": "gpt-4o"}}})
    stored = read(tmp_path, traj(*actions, replay_config=config), f"{TASK}.traj")
    assert stored.of("tool_kind", "tool_input") == [
        ("read", "/repo/a.py"),
        ("edit", "/repo/b c.py"),
        ("read", "a.py"),
        ("edit", "a.py"),
        ("search", "total"),
        ("shell", "cd /repo && find . -name x"),
        ("other", None),
    ]
    run = stored.run
    assert (run["task_id"], run["model_id"], run["cost_usd"], run["verify_passed"]) == (TASK, "gpt-4o", 0.5, None)
    assert (stored.tokens, stored.calls[5]["tool_ok"]) == ((70, 7), None)


def test_swe_agent_history_stands_in_for_steps_without_its_demonstration(tmp_path):
    history = [
        {"role": "assistant", "action": "ls demo", "is_demo": True},
        {"role": "assistant", "action": "ls"},
        {"role": "tool", "content": "a.py"},
    ]
    stored = read(tmp_path, {"history": history}, "x.traj")
    assert (stored.of("tool_input", "tool_output"), stored.run["input_tokens"]) == ([("ls", "a.py")], None)


def reply(content, n=0, **extra):
    usage = {"prompt_tokens": 100, "completion_tokens": 10, "prompt_tokens_details": {"cached_tokens": 60}}
    response = {"id": f"r{n}", "created": 1_772_359_200 + n, "usage": usage}
    return {"role": "assistant", "content": content, "extra": {"response": response} | extra}


def mini(*messages, version="1", cost=0.5):
    info = {"exit_status": "Submitted", "model_stats": {"instance_cost": cost}}
    return {"trajectory_format": f"mini-swe-agent-{version}", "instance_id": TASK, "info": info, "messages": messages}


def test_mini_1_executes_only_replies_with_one_block_but_pays_for_all(tmp_path):
    messages = [
        reply("```bash\nls\n```\n```bash\npwd\n```"),
        {"role": "user", "content": "Please always provide EXACTLY ONE action"},
        reply("```bash\nmake\n```", 1),
        {"role": "user", "content": "<returncode>2</returncode>\n<output>\nno</output>"},
        reply("```bash\nsleep 99\n```", 2),
        {"role": "user", "content": "The last command <command>sleep 99</command> timed out and has been killed."},
    ]
    stored = read(tmp_path, mini(*messages), "x.traj.json")
    assert stored.of("tool_input", "exit_code", "tool_ok") == [("make", 2, False), ("sleep 99", None, False)]
    assert (stored.tokens, stored.run["cache_read_tokens"]) == ((300, 30), 180)
    assert read(tmp_path, messages, "bare.json").of("tool_input") == ["make", "sleep 99"]


def test_mini_2_counts_a_call_once_and_tokens_on_any_message(tmp_path):
    repeated = [{"id": "c1", "function": {"name": "bash", "arguments": '{"command": "make"}'}}]
    responses_api = {
        "output": [{"type": "function_call", "call_id": "c2", "arguments": '{"command": "ls"}'}],
        "usage": {"input_tokens": 5, "output_tokens": 1},
    }
    messages = [
        reply("", actions=[{"command": "make", "tool_call_id": "c1"}]) | {"tool_calls": repeated},
        {"role": "tool", "tool_call_id": "c1", "content": "…", "extra": {"returncode": 2, "raw_output": "no"}},
        reply("Tool call error", 1) | {"role": "user"},
        responses_api,
        {"type": "function_call_output", "call_id": "c2", "extra": {"returncode": 0, "raw_output": "a"}},
        reply("", 2, actions=[{"command": "echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT", "tool_call_id": "c3"}]),
        {"role": "exit", "content": "diff"},
    ]
    stored = read(tmp_path, mini(*messages, version="1.1"), "x.traj.json")
    assert stored.of("tool_output", "tool_ok") == [("no", False), ("a", True), (None, None)]
    assert stored.tokens == (305, 31)


@pytest.mark.parametrize(
    ("place", "report"),
    [
        ("model.{run}.json", lambda passed: {"resolved_ids": [TASK] * passed, "unresolved_ids": [TASK] * (not passed)}),
        ("out/{run}/{task}/report.json", lambda passed: {"resolved": passed}),
        ("out/{run}/logs/{task}/report.json", lambda passed: {"resolved": passed}),
        ("logs/run_evaluation/{run}/model/{task}/report.json", lambda passed: {TASK: {"resolved": passed}}),
    ],
)
def test_two_attempts_that_start_alike_stay_two_runs_each_with_its_report(tmp_path, place, report):
    attempts = {f"out/{run}/{TASK}/{TASK}.traj": traj("ls", f"make {run}") for run in ("a", "b", "unjudged")}
    assert {run["verify_passed"] for run in load(tmp_path, attempts).runs} == {None}
    stored = load(tmp_path, {place.format(run=run, task=TASK): report(run == "a") for run in "ab"})
    assert {run["variant"]: run["verify_passed"] for run in stored.runs} == {"a": True, "b": False, "unjudged": None}
    assert stored.summary.notes == []


def test_an_instance_that_the_harness_could_not_judge_is_unknown(tmp_path):
    report = {"resolved_ids": [], "submitted_ids": [TASK], "error_ids": [TASK]}
    assert load(tmp_path, {f"a/{TASK}/{TASK}.traj": traj("ls"), "m.a.json": report}).run["verify_passed"] is None


def test_a_trajectory_keeps_its_id_as_it_grows_and_its_copy_is_the_same_run(tmp_path):
    before = load(tmp_path, {"a/x.traj": traj("ls", info={}), "early-copy/x.traj": traj("ls", info={})}).run
    after = load(tmp_path, {"a/x.traj": traj("ls", "make")})
    assert (after.run["run_id"], after.of("tool_input")) == (before["run_id"], ["ls", "make"])


def test_a_trajectory_saved_before_its_first_step_leaves_no_empty_run(tmp_path):
    load(tmp_path, {"x.traj": traj(info={})})
    assert load(tmp_path, {"x.traj": traj("ls")}).run["outcome"] == "submitted"


def events(command="make"):
    response = {"id": "r1", "usage": {"prompt_tokens": 100, "completion_tokens": 10}}
    called = {
        "tool_call_metadata": {"function_name": "execute_bash", "tool_call_id": "toolu_01", "model_response": response}
    }
    viewed = {"tool_call_metadata": {"function_name": "str_replace_editor", "model_response": response}}
    return [
        {"id": 0, "source": "user", "action": "message", "args": {"content": "Go"}},
        {"id": 1, "source": "agent", "action": "recall", "args": {}},
        {"id": 2, "timestamp": "2026-03-01T10:00:00", "action": "run", "args": {"command": command}} | called,
        {"id": 3, "action": "read", "args": {"path": "a.py"}} | viewed,
        {"id": 4, "observation": "run", "cause": 2, "content": "no", "extras": {"metadata": {"exit_code": 2}}} | called,
    ]


def test_openhands_events_are_joined_by_cause_and_a_response_counts_once(tmp_path):
    stored = read(tmp_path, events(), "events.json")
    assert stored.of("tool_name", "tool_kind", "exit_code") == [
        ("execute_bash", "shell", 2),
        ("str_replace_editor", "read", None),
    ]
    assert stored.tokens == (100, 10)


def test_openhands_has_a_run_on_each_line_and_a_damaged_line_spoils_no_other(tmp_path):
    metrics = {"accumulated_cost": 0.5, "accumulated_token_usage": {"prompt_tokens": 300, "completion_tokens": 30}}
    first, second = ({"instance_id": task, "history": events(), "metrics": metrics} for task in ("a-1", "a-2"))
    stored = load(
        tmp_path, {"output.jsonl": [first, '{"instance_id": "a-', second], "report.json": {"resolved_ids": ["a-2"]}}
    )
    assert [(run["task_id"], run["verify_passed"], run["damaged_lines"]) for run in stored.runs] == [
        ("a-1", False, 0),
        ("a-2", True, 0),
    ]
    assert (stored.tokens, len(stored.calls), len(stored.summary.damaged)) == ((600, 60), 4, 1)


def test_openhands_flat_events_of_2024(tmp_path):
    history = [{"action": "run", "command": "ls"}, {"observation": "run", "content": "a", "exit_code": 0}]
    assert read(tmp_path, [{"history": history}]).of("tool_input", "tool_output", "tool_ok") == [("ls", "a", True)]


def test_the_openhands_sdk_in_one_file_or_an_event_a_file(tmp_path):
    def stats(tokens):
        usage = {"accumulated_token_usage": {"prompt_tokens": tokens, "completion_tokens": 1}}
        return {
            "kind": "ConversationStateUpdateEvent",
            "key": "stats",
            "value": {"usage_to_metrics": {"default": usage}},
        }

    made = [
        stats(5),
        {"kind": "ActionEvent", "tool_name": "terminal", "tool_call_id": "c", "action": {"command": "make"}},
        {"kind": "ObservationEvent", "tool_call_id": "c", "observation": {"content": [{"text": "no"}], "exit_code": 2}},
        stats(50),
    ]
    made = [event | {"id": f"e{n}", "source": "agent"} for n, event in enumerate(made)]
    apart = load(tmp_path, {f"events/event-{n:05}-e{n}.json": event for n, event in enumerate(made)})
    for stored in (read(tmp_path, made), apart):
        assert (stored.of("tool_input", "tool_output", "exit_code"), stored.run["input_tokens"]) == (
            [("make", "no", 2)],
            50,
        )
