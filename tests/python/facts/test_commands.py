"""How a command line is taken apart, and which files it touches."""

import json

import pytest
from made_up_commands import DOES_NOT_PUSH, FILES, PROGRAMS, PUSHES, UNREAD, WINDOWS
from support import CORPUS

from autopilot.facts.rows import Call
from autopilot.facts.run import facts_of

CHECKED_BY_BASH = CORPUS.parent / "faults/commands.jsonl"
LONG = {
    "a megabyte of commands": "cd a; cat b | wc; " * 60_000 + "pytest",
    "a megabyte in a heredoc": "cat > f <<EOF\n" + "x << y\n" * 150_000 + "EOF\npytest",
    "nested brackets": "pytest; echo " + "$(" * 10_000 + ")" * 10_000,
    "nested quotes": "pytest; echo " + '"$(echo ' * 10_000 + ')"' * 10_000,
    "heredocs without end": "pytest\n" + "cat <<E\nE\n" * 50_000,
}


def facts(command, **more):
    return facts_of([Call(tool_input=command, run_folder="/repo", **more)])


def pushes(command):
    return any(found.plain.startswith("git push") for found in facts(command).commands)


def files(command, **more):
    return {
        f"{each.action if each.action in ('read', 'delete') else 'write'} {each.path}"
        for each in facts(command, **more).file_actions
        if each.action not in ("use", "run") and (each.path or each.action != "read")
    }


@pytest.mark.parametrize("command", PROGRAMS)
def test_a_program_counts_only_at_a_command_position(command):
    assert [found.program for found in facts(command).commands if found.program] == PROGRAMS[command].split()


@pytest.mark.parametrize("command", FILES)
def test_files_are_placed_in_the_runs_folder(command):
    assert files(command) == FILES[command]


@pytest.mark.parametrize("command", WINDOWS)
def test_powershell_and_cmd_touch_files_too(command):
    assert files(command, tool_name="PowerShell") == WINDOWS[command]
    assert not any(found.unread for found in facts(command, tool_name="PowerShell").commands)


@pytest.mark.parametrize("command", PUSHES + DOES_NOT_PUSH, ids=lambda command: command[:60])
def test_a_push_is_seen_however_it_is_spelled(command):
    assert pushes(command) == (command in PUSHES)


@pytest.mark.skipif(not CHECKED_BY_BASH.exists(), reason="no faults/commands.jsonl beside the corpus")
def test_commands_that_bash_has_run_are_read_whole_and_as_it_read_them():
    for row in map(json.loads, CHECKED_BY_BASH.read_text().splitlines()):
        assert pushes(row["command"]) == row["pushes"], row
        assert not any(found.unread for found in facts(row["command"]).commands), row


@pytest.mark.parametrize("command", UNREAD, ids=lambda command: command[:40])
def test_a_command_that_cannot_be_read_says_so(command):
    assert any(found.unread for found in facts(command).commands) == UNREAD[command]


@pytest.mark.parametrize("name", LONG)
def test_a_huge_command_is_still_read(name):
    assert "pytest" in {found.program for found in facts(LONG[name]).commands}


def test_a_script_that_runs_itself_without_end_is_cut_off():
    script = "echo 'bash a.sh x$1; bash a.sh y$1' > a.sh; bash a.sh"
    assert any(found.unread for found in facts(script).commands)


def test_a_command_has_its_arguments_redirects_and_place_in_the_pipe():
    commands = facts("n=4; make -j$n 'a b' 2>> e.log | grep -v x | xargs wc || true &").commands
    assert [(each.arguments, each.redirects, each.is_filter, each.piped_to, each.fallback) for each in commands] == [
        (("-j4", "a b"), (("2>>", "e.log"),), False, "grep", None),
        (("-v", "x"), (), True, "wc", None),
        ((), (), False, None, "true"),
        ((), (), False, None, None),
    ]
    assert [each.in_background for each in commands] == [False, False, False, True]


def test_a_variable_whose_value_is_unknown_stays_as_typed():
    assert facts("rm a/$x/b/$y ${z}.$$ $(ls a/$x)").commands[0].arguments == ("a/$x/b/$y", "${z}.$$", "$(ls a/$x)")


def test_inner_commands_stand_after_the_one_that_holds_them():
    commands = facts("a; bash -c 'b; sh -c c'; d").commands
    assert [(each.position, each.program) for each in commands] == [
        (1, "a"), (2, "bash"), (2.001, "b"), (2.002, "sh"), (2.003, "c"), (3, "d"),
    ]  # fmt: skip


def test_substitutions_that_are_handed_on_are_not_walked_again_at_each_depth():
    assert len(facts("ssh a $(" * 12 + "ls" + ")" * 12).commands) < 50


def test_a_program_that_names_a_file_is_no_filter():
    found = facts("ls | while read f; do head a; done | diff - b | sort").commands
    assert [each.program for each in found if each.is_filter] == ["diff", "sort"]


@pytest.mark.parametrize(
    ("script", "is_read"),
    [
        ("ok=true; for f in $(ls); do if ! diff a $f; then ok=false; fi; done; $ok && echo same", True),
        ("dry=false; grep -q x f && dry=true; if $dry; then echo dry; fi", True),
        ("ok=true; while $ok; do grep -q x f || ok=false; done", True),
        ("ok=true; while grep -q x f; do $ok; ok=reboot; done", False),
        ("ok=true; while grep -q x f; do $ok; read ok; ok=true$ok; done", False),
        ("ok=true; if grep -q x f; then ok=reboot; else ok=false; fi; $ok", False),
        ("ok=true; if grep -q x f; then ok=false; else ok=reboot; fi; $ok", False),
        ("ok=true; grep -q x f && ok=false; grep -q y f && read ok; $ok", False),
        ("grep -q x f && ok=true; $ok", False),
        ("ok=true; grep -q x f && ok=false; ${ok}x", False),
    ],
)
def test_a_variable_that_can_only_be_true_or_false_hides_no_command(script, is_read):
    assert (not any(found.unread for found in facts(script).commands)) == is_read
