"""The signs that explain a failure. Every run here is made up, but for the last test's."""

import pytest
from support import calls, needs_corpus, write_rows

from autopilot import connect


def failed(output, exit_code=None, command="make"):
    return {"tool_input": command, "tool_output": output, "tool_ok": False, "exit_code": exit_code}


# name: (step, command_timeouts, environment_errors)
STEPS = {
    "is cut off": (failed("", 124), 1, 0),
    "is killed": (failed("Command timed out after 2m 0s", 143), 1, 0),
    "is killed with no code": (failed("Command 'make' timed out after 30 seconds", -1), 1, 0),
    "has a test that times out": (failed("test_x timed out after 5s", 1), 0, 0),
    "reads of a timeout": ({"tool_input": "cat log", "tool_output": "job timed out after 5s"}, 0, 0),
    "lacks a program": ({"tool_input": "xxd a | head", "tool_output": "bash: line 3: xxd: command not found"}, 0, 1),
    "lacks a library": (failed("ModuleNotFoundError: No module named 'torch'", 1), 0, 1),
    "lacks a network": (failed("curl: (6) Could not resolve host: example.com", 6), 0, 1),
    "mistypes its own import": (failed("Error: Cannot find module './utlis'", 1), 0, 0),
    "reads of a full disk": ({"tool_input": "cat log", "tool_output": "No space left on device"}, 0, 0),
}

TASK, DONE = ("user", "The login does not work."), ("assistant", "Done.")
STOP, SUMMARY = ("interruption", "Aborted."), ("summary", "So far…")
# name: (messages, (rejected_replies, compactions, corrections))
TALKS = {
    "has no messages": ([], (None, None, None)),
    "goes well": ([TASK, DONE, ("user", "No problem, now the docs.")], (0, 0, 0)),
    "is rejected": ([TASK, DONE, ("format_error", "One action."), DONE, ("format_error", "One action.")], (2, 0, 0)),
    "is compacted": ([TASK, SUMMARY, SUMMARY], (0, 1, 0)),
    "is corrected": ([TASK, DONE, ("user", "No, the other one."), DONE, ("user", "It still fails")], (0, 0, 2)),
    "is answered": ([TASK, ("assistant", "Anything else?"), ("user", "No, thanks.")], (0, 0, 0)),
    "is redirected": ([TASK, DONE, STOP, ("user", "Use uv."), DONE, STOP, ("user", "continue")], (0, 0, 1)),
}
OTHERS = {"edits and verifies": ["sed -i s/a/b/ a.py && python a.py", "sed -i s/b/c/ a.py; pytest", "python a.py"]}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    plane = tmp_path_factory.mktemp("signs")
    trial = {"experiment_id": "e", "variant": "v"}
    write_rows(plane, "runs", [trial | {"run_id": name, "task_id": name} for name in [*STEPS, *TALKS, *OTHERS]])
    steps = {name: [step] for name, (step, *_) in STEPS.items()} | OTHERS
    write_rows(plane, "spans", [row for name, own in steps.items() for row in calls(name, *own)])
    said = [
        {"run_id": name, "seq": seq, "text": text}
        | ({"role": who} if who in ("user", "assistant") else {"role": "system", "injected": who})
        for name, (messages, _) in TALKS.items()
        for seq, (who, text) in enumerate(messages)
    ]
    write_rows(plane, "messages", said)
    return connect(plane)


@pytest.mark.parametrize("name", STEPS)
def test_timeouts_and_a_broken_environment_are_counted(built, name):
    sql = "select command_timeouts, environment_errors from process_metrics where run_id = ?"
    assert built.execute(sql, [name]).fetchall() == [STEPS[name][1:]]


@pytest.mark.parametrize("name", TALKS)
def test_signs_in_the_conversation_are_counted(built, name):
    sql = "select rejected_replies, compactions, corrections from process_metrics where run_id = ?"
    assert built.execute(sql, [name]).fetchall() == [TALKS[name][1]]


def test_a_run_with_no_messages_is_left_out_of_the_mean(built):
    sql = "select runs, mean from variant_metrics where metric = 'corrections'"
    assert built.sql(sql).fetchall() == [(6, 0.5)]


def test_a_step_that_edits_and_checks_counts_as_both(built):
    sql = "select activities from step_labels where run_id = 'edits and verifies' order by idx"
    assert built.sql(sql).fetchall() == [(["edit", "verify"],), (["edit", "test"],), (["verify"],)]


def test_the_catalogue_explains_every_metric(built):
    sql = "select name, better from catalogue where kind = 'built_in_metric' and description <> ''"
    better = dict(built.sql(sql).fetchall())
    assert better.keys() == {name for (name,) in built.sql("select metric from task_metrics").fetchall()}
    assert [better[name] for name in ("pass_rate", "cost_usd", "test_runs")] == ["higher", "lower", None]


@needs_corpus
def test_real_timeouts_end_on_a_background_job(corpus_plane):
    sql = """select count(*), count(*) filter (evidence like '%background job%') from run_findings
        join run_details using (run_id, source) where finding = 'command_hung' and origin like '%terminal-bench-2/%'"""
    assert connect(corpus_plane).sql(sql).fetchall() == [(23, 23)]
