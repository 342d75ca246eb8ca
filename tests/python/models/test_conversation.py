"""Messages among the steps, and a team's own tools. Every run here is made up."""

import json

import pytest
from support import autopilot, calls, write_rows

from autopilot import connect


def tool(name, **arguments):
    return {"tool_kind": "other", "tool_name": name, "tool_args": json.dumps(arguments)}


@pytest.fixture(scope="module")
def plane(tmp_path_factory):
    plane = tmp_path_factory.mktemp("conversation")
    (plane / "rules.yml").write_text("tool_kinds:\n  read: [get_*]\n  Get_Refund: edit\n  shell: sandbox")
    tags = [{"key": "team", "value": "fares"}]
    write_rows(plane, "runs", [{"run_id": "talks", "tags": tags}, {"run_id": "tools"}, {"run_id": "hides"}])
    write_rows(plane, "spans", calls("talks", "ls", {"kind": "subagent"}, "pytest"))
    own = [tool("get_order", id=1), tool("get_refund", id=1), tool("sandbox", cmd="pytest"), tool("think")]
    write_rows(plane, "spans", calls("tools", *own) + calls("hides", tool("sandbox", line="git push")))
    said = [("user", "Fix it", 0), ("assistant", "I will delegate", 1), ("assistant", "Done", None)]
    rows = [{"seq": n, "role": role, "text": text, "next_span_seq": to} for n, (role, text, to) in enumerate(said)]
    write_rows(plane, "messages", [row | {"run_id": "talks"} for row in rows] * 2)
    return plane


def rows(plane, sql):
    return connect(plane).sql(sql).fetchall()


def test_messages_stand_between_the_steps_and_copies_count_once(plane):
    found = rows(plane, "select idx, text from conversation where run_id = 'talks' order by position")
    assert found == [(0, "Fix it"), (0, "ls"), (1, "I will delegate"), (1, "pytest"), (2, "Done")]


def test_show_prints_the_conversation(plane):
    shown = autopilot("show", "talks", "--data", plane).stdout
    places = [shown.index(words) for words in ("Fix it", ": ls", "I will delegate", ": pytest", "Done")]
    assert places == sorted(places)


def test_a_teams_tools_get_the_labels_of_their_kinds(plane):
    found = rows(plane, "select label from step_labels where run_id = 'tools' order by idx")
    assert found == [("explore",), ("edit",), ("test",), ("other",)]


def test_a_teams_shell_whose_command_is_not_found_hides_it(plane):
    assert rows(plane, "select run_id from process_metrics where not complete") == [("hides",)]


def test_tags_are_a_map(plane):
    assert rows(plane, "select run_id from run_details where tags['team'] = 'fares'") == [("talks",)]
