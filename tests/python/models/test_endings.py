"""How a run ended. Every run here is made up, but for the last test's."""

import pytest
from support import calls, write_rows

from autopilot import connect

TRIAL = {"log_format": "harbor/chat", "outcome": "completed"}
SUBMIT = "echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT"
ASK = {"tool_kind": "other", "tool_name": "AskUserQuestion"}
EDIT = {"tool_kind": "edit", "tool_input": "a.py"}

# name: (steps, columns of the run, the message after the last step, ending)
RUNS = {
    "submits": ([SUBMIT], TRIAL, None, "finished"),
    "submits at its limit": ([SUBMIT], TRIAL | {"max_steps": 1, "replies": 1}, None, "finished"),
    "submits to a slow verifier": ([SUBMIT], TRIAL | {"outcome_class": "VerifierTimeoutError"}, None, "finished"),
    "answers": (["ls"], {"final_text": "Done."}, "assistant", "finished"),
    "offers more": ([EDIT], {"final_text": "Fixed. Shall I commit?"}, "assistant", "finished"),
    "offers anything else": (["ls"], {"final_text": "It is sunny. Anything else?"}, "assistant", "finished"),
    "is closed by its user": (["ls"], {"final_text": "Shall I book it?"}, "user", "finished"),
    "loses its model": (["ls"], {"log_format": "mini-swe-agent", "outcome": "Timeout"}, None, "harness_error"),
    "asks": (["ls"], {"final_text": "Which fare do you mean?"}, "assistant", "asked_user"),
    "asks by tool": ([ASK], {}, None, "asked_user"),
    "gives up": (["ls"], {"final_text": "I was unable to complete the task."}, "assistant", "gave_up"),
    "uses its steps": (["ls"], TRIAL | {"max_steps": 2, "replies": 2}, "format_error", "step_limit"),
    "has too many turns": (["ls"], {"outcome": "error_max_turns"}, "assistant", "step_limit"),
    "times out": (["ls"], {"outcome": "timeout", "outcome_class": "AgentTimeoutError"}, None, "time_limit"),
    "never starts": ([], {"outcome": "failed", "outcome_class": "EnvironmentStartTimeoutError"}, None, "harness_error"),
    "fills its context": (["ls"], {"outcome": "submitted (exit_context)"}, None, "context_limit"),
    "costs too much": (["ls"], {"outcome": "LimitsExceeded", "max_steps": 9, "replies": 2}, None, "budget_limit"),
    "meets some limit": (["ls"], {"outcome": "LimitsExceeded"}, None, "stopped"),
    "is still running": (["ls"], {"outcome": "running"}, "assistant", "stopped"),
    "ends in a way unheard of": (["ls"], {"outcome": "evicted"}, "assistant", "stopped"),
    "is cancelled": (["ls"], {"outcome": "failed", "outcome_class": "CancelledError"}, None, "interrupted"),
    "is interrupted": (["ls"], {}, "interruption", "interrupted"),
    "just stops": (["ls"], TRIAL | {"max_steps": 9, "replies": 2}, "format_error", "stopped"),
    "may be going on": (["ls"], {}, None, None),
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    plane = tmp_path_factory.mktemp("endings")
    write_rows(plane, "runs", [{"run_id": name} | columns for name, (_, columns, _, _) in RUNS.items()])
    write_rows(plane, "spans", [row for name, (steps, *_) in RUNS.items() for row in calls(name, *steps)])
    said = [
        {"run_id": name, "seq": 0, "text": "###STOP###" if who == "user" else "…"}
        | ({"role": who} if who in ("assistant", "user") else {"role": "system", "injected": who})
        for name, (_, _, who, _) in RUNS.items()
        if who
    ]
    write_rows(plane, "messages", said)
    return connect(plane)


@pytest.mark.parametrize("name", RUNS)
def test_an_ending_comes_with_its_evidence(built, name):
    sql = "select ending, ending_evidence is not null from process_metrics where run_id = ?"
    assert built.execute(sql, [name]).fetchall() == [(RUNS[name][3], RUNS[name][3] is not None)]
