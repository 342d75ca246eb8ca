"""What a tool's name and arguments say. The calls are made up."""

import pytest

from autopilot.ingest.model import Call
from autopilot.ingest.readers.results import read_ending
from autopilot.ingest.sealing.tools import describe


def described(name, args):
    describe(call := Call(name, args))
    return call


@pytest.mark.parametrize(
    ("name", "args", "kind", "said"),
    [
        ("Monitor", {"description": "d", "command": "git push"}, "shell", "git push"),
        ("run_command", {"CommandLine": "git push"}, "shell", "git push"),
        ("manage_task", {"Action": "send_input", "Input": "git push"}, "shell", "git push"),
        ("execute_command", {"command": "git", "args": ["push", "a b"]}, "shell", "git push 'a b'"),
        ("view_file", {"AbsolutePath": "/a"}, "read", "/a"),
        ("replace_file_content", {"TargetFile": "/a"}, "edit", "/a"),
        ("find_by_name", {"Pattern": "*.py"}, "search", "*.py"),
        ("read_url_content", {"Url": "https://example.com"}, "web", "https://example.com"),
        ("tracker_create_task", {"title": "t"}, "plan", None),
        ("invoke_agent", {"agent_name": "a", "prompt": "look"}, "subagent", "look"),
    ],
)
def test_a_tool_has_its_kind_and_input(name, args, kind, said):
    call = described(name, args)
    assert (call.kind, call.input, call.input_clipped) == (kind, said, False)


@pytest.mark.parametrize(
    ("name", "args"),
    [
        ("mcp__ops__k8s_exec", {}),
        ("mcp_ops_k8s_exec", {}),
        ("call_mcp_tool", {"ServerName": "ops", "ToolName": "k8s_exec", "Arguments": {}}),
    ],
)
def test_every_spelling_of_an_mcp_call_names_its_server_and_tool(name, args):
    call = described(name, args)
    assert (call.kind, call.mcp_server, call.mcp_tool) == ("mcp", "ops", "k8s_exec")


@pytest.mark.parametrize(
    ("name", "args", "files"),
    [
        ("write_to_file", {"TargetFile": "a"}, "write a"),
        ("read_many_files", {"include": ["a", "b"]}, "read a, read b"),
        ("Grep", {"pattern": ".", "path": "/solution/a"}, "read /solution/a"),
        ("Grep", {"pattern": ".", "glob": "**/*.py"}, "read ."),
        ("Grep", {"pattern": ".", "path": "/", "glob": "solution/*"}, "read /, read /solution/*"),
        ("grep_search", {"Query": ".", "SearchPath": "a"}, "read a"),
        ("grep_search", {"pattern": ".", "dir_path": "a"}, "read a"),
        ("Grep", {"pattern": ".", "glob": "**/answer_key*"}, "read ., read ./**/answer_key*"),
        ("WebFetch", {"url": "file:///solution/a%20b"}, "read /solution/a b"),
        ("Glob", {"pattern": "*", "path": "a"}, ""),
        ("mcp__fs__write_file", {"path": "a", "content": ""}, "write a"),
        ("mcp_my_fs_edit_file", {"path": "a", "edits": [{"oldText": "x"}]}, "modify a"),
        ("mcp__fs__edit_file", {"path": "a", "dryRun": True}, "read a"),
        ("mcp__fs__move_file", {"source": "a", "destination": "b"}, "delete a, write b"),
        ("mcp__fs__copyFile", {"source": "a", "destination": "b"}, "read a, write b"),
        ("mcp__fs__read_multiple_files", {"paths": ["a", "b"]}, "read a, read b"),
        ("mcp__fs__search_files", {"path": "a", "pattern": "x"}, "read a"),
        ("mcp__code__replace_symbol_body", {"relative_path": "a"}, "modify a"),
        ("mcp__code__find_and_replace", {"path": "a"}, "modify a"),
        ("mcp__code__apply_patch", {"patch": "*** Add File: a\n"}, "write a"),
        ("call_tool_mcp", {"name": "write_file", "arguments": '{"path": "a"}'}, "write a"),
        ("fs__write_file", {"path": "a"}, "write a"),
        ("mcp__fs__list_directory", {"path": "a"}, ""),
        ("mcp__fs__get_file_info", {"path": "a"}, ""),
        ("mcp__db__insert", {"table": "a"}, ""),
        ("mcp__api__update", {"method": "PUT", "path": "/users"}, ""),
        # A write whose target cannot be told.
        ("Edit", {"where": "a"}, "modify $"),
        ("Write", '{"file_path":"a', "modify $"),
        ("mcp__fs__write_file", {"where": "a"}, "modify $"),
        ("mcp__fs__move_file", {"source": "a", "whither": "b"}, "delete a, write $"),
    ],
)
def test_a_tool_lists_the_files_that_it_touches(name, args, files):
    assert ", ".join(f"{action} {path}" for path, action in described(name, args).files or ()) == files


def test_a_command_under_an_unknown_key_is_not_taken_for_none():
    assert described("run_command", {"line": "git push"}).input_clipped
    idle = [("Bash", {"restart": True}), ("KillShell", {"shell_id": "a"}), ("write_stdin", {"session_id": "1"})]
    assert not any(described(*call).input_clipped for call in idle)


def test_a_look_at_a_running_command_is_a_poll():
    assert described("read_background_output", {"pid": 4}).is_poll
    assert described("manage_task", {"Action": "status"}).is_poll
    assert not described("manage_task", {"Action": "kill"}).is_poll


def test_a_harnesss_exit_code_outweighs_one_that_the_command_printed():
    call = Call("bash", output="Exit code: 124\n\n(exit_code=0)")
    read_ending(call)
    assert (call.exit_code, call.ok) == (0, True)
