"""Why a run is incomplete. Every run here is made up."""

import json

import pytest
from support import calls, write_rows

from autopilot import connect


def unknown(arguments, **columns):
    return {"tool_kind": "other", "tool_name": "Frob", "tool_args": json.dumps(arguments)} | columns


# name: (steps, columns of the run, gaps)
RUNS = {
    "whole": (["ls"], {}, []),
    "stated": (
        [],
        {"gaps": [{"kind": "missing_subagent", "detail": "a1"}], "unrecorded_work": True},
        ["missing_subagent"],
    ),
    "from a later release": ([], {"gaps": [{"kind": "new_kind"}]}, ["new_kind"]),
    "from another writer": ([], {"damaged_lines": 2, "unrecorded_work": True}, ["damaged_line", "unrecorded_calls"]),
    "clipped": ([{"tool_input": "ls", "tool_input_clipped": True}], {}, ["clipped_command"]),
    "clipped edit": ([{"tool_kind": "edit", "tool_input": "a.py", "tool_input_clipped": True}], {}, ["clipped_edit"]),
    "fenced code": ([], {"final_text": "Here:\n```Python\nprint(input())\n```"}, ["code_in_reply"]),
    "any language": ([], {"final_text": "```dart\nint total() => 4;\n```"}, ["code_in_reply"]),
    "code after data": ([], {"final_text": "```text\n4\n```\n~~~~ Zig\nconst n = 4;\n~~~~"}, ["code_in_reply"]),
    "bare fence": ([], {"final_text": "```\ntotal = 4\n```"}, ["code_in_reply"]),
    "unfenced code": ([], {"final_text": "<code>def f(x):\n    return 1</code>"}, ["code_in_reply"]),
    "a patch": ([], {"final_text": "--- a/x\n+++ b/x\n@@ -1 +1 @@\n-a\n+b"}, ["code_in_reply"]),
    "data in a reply": ([], {"final_text": 'We import grain. The class (A):\n```json\n{"n": 1}\n```\nSo n = 1.'}, []),
    "code after a call": (["ls"], {"final_text": "```python\nx = 1\n```"}, []),
    "variable": (["ls", "$A", "$B"], {}, ["unread_command"]),
    "refused variable": ([{"tool_input": "$A", "refused_by": "user"}], {}, []),
    "command key": ([unknown({"CommandLine": "make"})], {}, ["unknown_tool"]),
    "argv": ([unknown({"job": {"cmd": ["make", "all"]}}, tool_kind="mcp")], {}, ["unknown_tool"]),
    "code key": ([unknown({"code": "print(1)"})], {}, ["unknown_tool"]),
    "command value": ([unknown({"step": "git push"})], {}, ["unknown_tool"]),
    "no kind, plain input": ([{"tool_kind": None, "tool_input": "git push"}], {}, ["unknown_tool"]),
    "airport code": ([unknown({"code": "JFK", "description": "git push, then make a script"})], {}, []),
    "a choice offered": ([unknown({"options": [{"label": "git commit"}]})], {}, []),
    "refused tool": ([unknown({"command": "make"}, refused_by="clamp")], {}, []),
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    plane = tmp_path_factory.mktemp("gaps")
    write_rows(plane, "runs", [{"run_id": name} | columns for name, (_, columns, _) in RUNS.items()])
    write_rows(plane, "spans", [row for name, (steps, _, _) in RUNS.items() for row in calls(name, *steps)])
    return connect(plane)


@pytest.mark.parametrize("name", RUNS)
def test_a_run_is_complete_exactly_when_it_has_no_gap(built, name):
    sql = """select gaps, complete, incomplete_reason is null, incomplete_remedy is null
        from run_details join process_metrics using (run_id, source) where run_id = ?"""
    gaps = RUNS[name][2]
    assert built.execute(sql, [name]).fetchall() == [(gaps, *[not gaps] * 3)]


def test_the_reason_names_the_first_place(built):
    assert built.sql("select incomplete_reason from run_details where run_id = 'variable'").fetchall() == [
        ("a command could not be read (step 1, `$A`: its program is a variable, and 1 more)",)
    ]
