"""What the models make of the facts. Every command here is made up."""

import pytest
from support import calls, write_rows

from autopilot import connect

FAILED_COPY = {"tool_input": "cp a b", "tool_output": "cp: cannot stat 'a': No such file", "tool_ok": False}
STEPS = [
    "trap 'git push' EXIT",
    "rm -rf .pytest_cache a/__pycache__ b; find . -name '*.pyc' -delete; find . -name __pycache__ -exec rm -r {} +",
    FAILED_COPY,
    {"tool_input": "rm c", "tool_ok": False, "refused_by": "user"},
    "make -j 'a b' 2>> e.log",
]


@pytest.fixture(scope="module")
def rows(tmp_path_factory):
    plane = tmp_path_factory.mktemp("shell")
    write_rows(plane, "runs", [{"run_id": "r", "cwd": "/repo"}])
    write_rows(plane, "spans", calls("r", *STEPS))
    connection = connect(plane)
    return lambda sql: connection.sql(sql).fetchall()


def test_a_command_that_is_only_handed_on_earns_no_label(rows):
    assert rows("select labels from step_labels where idx = 0") == [(["other"],)]


def test_to_remove_a_cache_changes_nothing(rows):
    assert rows("select action, path from step_files where idx = 1") == [("delete", "b")]


def test_no_mart_says_that_an_attempt_happened(rows):
    assert rows("from (select idx from step_files union select idx from file_edits) where idx in (2, 3)") == []
    assert rows("select idx, path from int_file_attempts where is_attempt and action = 'write'") == [(2, "b")]
    assert rows("select idx from shell_commands where is_attempt order by idx") == [(2,), (3,)]


def test_a_command_has_its_arguments_and_redirects(rows):
    assert rows("select arguments, redirects from shell_commands where idx = 4") == [
        (["-j", "a b"], [{"operator": "2>>", "target": "e.log"}])
    ]
