import json

import pytest
from ingest.made_up import Stored, at, atif, exited, load, read, running, step, transcript, trial, write

from autopilot.ingest import ingest

T = "job/fix-bug__aaaaaaa"


def chat(command="ls", output="a\n\n(exit_code=1)"):
    call = {"id": "c1", "function": {"name": "bash", "arguments": json.dumps({"command": command})}}
    asked = {"role": "assistant", "content": "", "tool_calls": [call]}
    return [{"role": "user", "content": "Go"}, asked, {"role": "tool", "tool_call_id": "c1", "content": output}, asked]


def metrics(prompt, **extra):
    return {"metrics": {"prompt_tokens": prompt, "completion_tokens": prompt // 10} | extra}


def totals(prompt):
    return {"final_metrics": {"total_prompt_tokens": prompt, "total_completion_tokens": prompt // 10}}


def test_a_trial_gives_its_run_task_reward_time_and_tokens(tmp_path):
    result = trial(
        task_name="fix-bug-with-a-long-name",
        agent_result={"n_input_tokens": 900, "n_cache_tokens": None, "n_output_tokens": 9, "cost_usd": 0.0},
        exception_info={"exception_type": "AgentTimeoutError"},
    )
    job = {"job/config.json": {"job_name": "nightly"}, "job/result.json": {"n_total_trials": 445, "stats": {}}}
    stored = load(tmp_path, job | {f"{T}/result.json": result, f"{T}/agent/trajectory.json": chat()})
    run = stored.run
    assert (run["experiment_id"], run["task_id"], run["variant"]) == (
        "nightly",
        result["task_name"],
        "made-up/local-model",
    )
    assert (run["reward"], run["outcome"], run["cost_usd"], run["cache_read_tokens"]) == (1.0, "timeout", None, None)
    assert (run["finished_at"] - run["started_at"]).total_seconds() == 60
    assert stored.tokens == (900, 9)
    assert stored.of("exit_code", "tool_ok") == [(1, False), (None, None)]
    assert stored.summary.notes == []


def test_a_trial_with_no_verdict_or_log_is_a_flagged_run_with_no_reward(tmp_path):
    run = load(tmp_path, {f"{T}/result.json": trial(reward=None)}).run
    assert (run["reward"], run["unrecorded_work"]) == (None, True)


def test_trials_with_the_same_log_stay_apart_and_are_numbered_by_start_in_any_order(tmp_path):
    names = ["fix-bug__ccccccc", "fix-bug__aaaaaaa", "fix-bug__bbbbbbb"]
    for second, name in enumerate(names):
        write(tmp_path / "logs/job" / name / "result.json", trial(name, second=second))
        write(tmp_path / "logs/job" / name / "agent/trajectory.json", atif("x", step("bash", {"command": "ls"})))
    together = load(tmp_path)
    assert {run["trial_key"]: run["trial"] for run in together.runs} == dict(zip(names, (1, 2, 3), strict=True))
    for name in reversed(names):
        ingest([tmp_path / "logs/job" / name], tmp_path / "apart")
    assert Stored(tmp_path / "apart") == together


def test_a_running_trial_keeps_its_id_and_gains_its_reward(tmp_path):
    before = load(tmp_path, {f"{T}/config.json": trial()["config"], f"{T}/agent/trajectory.json": chat()}).run
    after = load(tmp_path, {f"{T}/result.json": trial(reward=0.5)}).run
    assert (before["run_id"], before["reward"], after["reward"]) == (after["run_id"], None, 0.5)


def test_naming_one_file_of_a_trial_is_enough(tmp_path):
    load(tmp_path, {f"{T}/result.json": trial(), f"{T}/agent/trajectory.json": chat()})
    for name in ("result.json", "agent/trajectory.json"):
        ingest([tmp_path / "logs" / T / name], plane := tmp_path / name)
        assert (Stored(plane).run["reward"], len(Stored(plane).calls)) == (1.0, 2)


def test_the_steps_of_a_task_are_one_run_in_their_order(tmp_path):
    steps = [{"step_name": name, "agent_result": {"n_input_tokens": 10, "n_output_tokens": 1}} for name in "ba"]
    files = {f"{T}/steps/{name}/agent/trajectory.json": chat(f"make {name}")[:3] for name in "ab"}
    stored = load(tmp_path, files | {f"{T}/result.json": trial(step_results=steps)})
    assert (stored.of("tool_input"), stored.tokens) == (["make b", "make a"], (20, 2))


def test_old_claude_conversions_repeat_a_replys_tokens_and_leave_out_cache_writes(tmp_path):
    reply = metrics(100, cached_tokens=40, extra={"cache_creation_input_tokens": 7})
    steps = [step(**reply), step("Bash", {"command": "x"}, "no", extra={"tool_result_is_error": True}, **reply)]
    old = read(tmp_path, atif("claude-code", *steps, version="1.2", **totals(200)), "t.json")
    assert (old.tokens, old.of("tool_ok")) == ((107, 10), [False])
    assert read(tmp_path, atif("another", *steps, version="1.2"), "t.json").tokens == (200, 20)
    assert read(tmp_path, atif("claude-code", *steps), "t.json").tokens == (200, 20)


def test_old_openhands_conversions_list_a_call_twice(tmp_path):
    asked = ("execute_bash", {"command": "make"})
    steps = [
        step(*asked),
        step(*asked, "no\n[Command finished with exit code 2]"),
        step("execute_ipython_cell", {"code": "1"}, call_id="c2"),
    ]
    stored = read(tmp_path, atif("openhands", *steps, version="1.2"), "t.json")
    assert stored.of("tool_input", "exit_code", "interpreter") == [("make", 2, None), ("1", None, "python")]


def test_old_mini_swe_agent_conversions_list_rejected_replies_and_false_times(tmp_path):
    steps = [
        step("bash_command", {"command": "a"}, "Please always provide EXACTLY ONE action", timestamp=at(1)),
        step("bash_command", {"command": "b"}, "<returncode>1</returncode>\n<output>\nno</output>", "c2"),
    ]
    stored = read(tmp_path, atif("mini-swe-agent", *steps), "t.json")
    assert (stored.of("tool_input", "exit_code", "tool_output"), stored.run["started_at"]) == ([("b", 1, "no")], None)


def test_one_terminal_screen_is_shared_among_its_commands(tmp_path):
    def typed(screen, *keys):
        calls = [
            {"tool_call_id": key, "function_name": "bash_command", "arguments": {"keystrokes": key}} for key in keys
        ]
        return step(tool_calls=calls, observation={"results": [{"content": [{"type": "text", "text": screen}]}]})

    steps = [typed("a:~$ ls\nx.py\na:~$ pytest\n", "ls\n", "pytest\n"), typed("1 failed", "")]
    stored = read(tmp_path, atif("terminus-2", *steps), "t.json")
    assert stored.of("tool_output", "is_poll", "tool_ok") == [
        ("a:~$ ls\nx.py\n", False, None),
        ("a:~$ pytest\n\n1 failed", False, None),
        ("1 failed", True, None),
    ]


@pytest.mark.parametrize(
    ("agent", "steps", "expected"),
    [
        (
            "openclaw",
            [step("exec", {"command": "make"}), step(message="no", extra={"tool_call_id": "c1", "exec_exit_code": 2})],
            ("shell", "make", 2),
        ),
        (
            "codex",
            [
                step("exec_command", {"cmd": "make"}, running(4)),
                step("write_stdin", {"session_id": 4}, exited(2), "c2"),
            ],
            ("shell", "make", 2),
        ),
        ("swe-agent", [step("swe_agent_action", {"raw_action": "open a.py 10"}, "…")], ("read", "a.py", None)),
        ("gemini-cli", [step("run_shell_command", {"command": "make"}, "no\nExit Code: 2")], ("shell", "make", 2)),
    ],
)
def test_each_agents_habits(tmp_path, agent, steps, expected):
    assert read(tmp_path, atif(agent, *steps), "t.json").of("tool_kind", "tool_input", "exit_code")[0] == expected


def test_a_continuation_is_the_same_run_and_its_totals_take_in_all_else(tmp_path):
    summarised = {
        "results": [{"subagent_trajectory_ref": [{"trajectory_path": "trajectory.summarization-1-summary.json"}]}]
    }
    first = [step("bash", {"command": "a"}, **metrics(100)), {"source": "system", "observation": summarised}]
    second = [step("bash", {"command": "a"}, is_copied_context=True), step("bash", {"command": "b"}, **metrics(100))]
    files = {
        "x.trajectory.json": atif(
            "terminus-2", *first, continued_trajectory_ref="trajectory.cont-1.json", **totals(100)
        ),
        "x.trajectory.cont-1.json": atif("terminus-2", *second, **totals(250)),
        "x.trajectory.summarization-1-summary.json": atif("summary", step(**metrics(50)), **totals(50)),
    }
    stored = load(tmp_path, files)
    assert (stored.of("tool_input"), stored.run["input_tokens"]) == (["a", "b"], 250)


def test_a_missing_continuation_is_reported_and_none_is_sought_outside_the_folder(tmp_path):
    write(tmp_path / "secret.json", atif("x", step("bash", {"command": "elsewhere"})))
    stored = load(
        tmp_path, {"t.json": atif("x", step("bash", {"command": "a"}), continued_trajectory_ref="../secret.json")}
    )
    assert (stored.of("tool_input"), stored.run["unrecorded_work"]) == (["a"], True)
    assert "is missing" in stored.summary.damaged[0].reason


def test_subagents_embedded_or_in_files_join_the_run(tmp_path):
    references = [
        {"trajectory_id": "in"},
        {"trajectory_id": "out", "trajectory_path": "sub/b.json"},
        {"trajectory_path": "gone"},
    ]
    inner = atif("x", step("bash", {"command": "a"}, **metrics(10)), trajectory_id="in")
    start = step("Task", {}, observation={"results": [{"subagent_trajectory_ref": references}]}, **metrics(100))
    outer = atif("x", step("bash", {"command": "b"}, **metrics(10)))
    stored = load(tmp_path, {"t.json": atif("x", start, subagent_trajectories=[inner]), "sub/b.json": outer})
    assert (stored.of("subagent_id"), stored.run["input_tokens"]) == ([None, "in", "out"], 120)


@pytest.mark.parametrize(
    ("steps", "is_flagged"),
    [
        ([step(message="<function=execute_bash>\n<parameter=command>ls")], True),
        ([step(message="I typed it.", observation={"results": [{"content": "$ ls"}]})], True),
        ([step(message="The answer is 4.")], False),
        ([], False),
    ],
)
def test_work_without_calls_is_flagged(tmp_path, steps, is_flagged):
    assert read(tmp_path, atif("custom", *steps), "t.json").run["unrecorded_work"] is is_flagged


def test_sessions_left_on_a_reused_machine_are_not_the_trials(tmp_path):
    result = {f"{T}/result.json": trial(started_at=at(0, day=2))}
    old, new = (step("Bash", {"command": f"day {day}"}, timestamp=at(9, day), **metrics(100)) for day in (1, 2))
    merged = load(tmp_path / "a", result | {f"{T}/agent/trajectory.json": atif("claude-code", old, new, **totals(200))})
    assert (merged.of("tool_input"), merged.tokens) == (["day 2"], (100, 10))
    logs = {
        f"{T}/agent/sessions/{day}.jsonl": transcript(f"day {day}", session=f"s{day}", timestamp=at(9, day))
        for day in (1, 2)
    }
    native = load(tmp_path / "b", result | logs)
    assert native.of("tool_input", run=next(run["run_id"] for run in native.runs if run["reward"])) == ["day 2"]


@pytest.mark.parametrize("place", ["meta", "export/trial"])
def test_a_result_that_was_moved_with_its_configuration_is_its_trials(tmp_path, place):
    logs = {}
    for name, reward in (("fix__a", "1"), ("fix__b", "0")):
        stated = trial(name, agent_result={"n_input_tokens": 100, "n_output_tokens": 10})
        del stated["verifier_result"]
        steps = step("bash", {"command": "ls"}, "ok", metrics={"prompt_tokens": 100, "completion_tokens": 10})
        logs[f"run-{name}/{place}/config.json"] = stated.pop("config")
        logs[f"run-{name}/{place}/result.json"] = stated
        logs[f"run-{name}/agent/trajectory.json"] = atif("made-up", steps)
        logs[f"run-{name}/verifier/reward.txt"] = reward
    stored = load(tmp_path, logs)
    found = [(run["log_format"], run["job_id"], run["reward"]) for run in stored.runs]
    assert (found, stored.tokens) == ([("harbor/atif", "job-1", 1), ("harbor/atif", "job-1", 0)], (200, 20))
