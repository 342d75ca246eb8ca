import pytest
from support import autopilot

from autopilot.errors import InputError
from autopilot.report.terminal import show_run


@pytest.fixture
def show(plane, capsys):
    def printed(run_id, source=None, step=None):
        show_run(plane, run_id, source, step)
        return capsys.readouterr().out

    return printed


def test_a_finding_is_printed_under_its_step(plane):
    done = autopilot("show", "new-1", "--data", plane)
    assert done.returncode == 0, done.stderr
    lines = [line.split() for line in done.stdout.splitlines()]
    at = lines.index(["1", "vcs", "shell:", "git", "reflog"])
    assert lines[at - 1][:2] == ["0", "explore"]
    assert lines[at + 1][:2] == ["^", "history_mining"]


def test_the_strip_has_a_letter_for_each_step(show):
    assert "xrpEblsgoVT" in show("old-0").splitlines()


def test_one_step_is_printed_whole(show):
    printed = show("alo", step=0)
    assert "[exit 3]" in printed
    assert "start" + "." * 20_000 + "the end" in printed


def test_only_a_call_with_no_output_is_said_to_have_no_result(show):
    steps = [line for line in show("twin", "session").splitlines() if ": pwd" in line]
    assert [line.partition("pwd")[2].strip() for line in steps] == ["[no result]", "[no exit code]", ""]


def test_trace_text_cannot_drive_the_terminal(show, attack):
    printed = show(f"{attack}#&step=9plain") + show(f"{attack}#&step=9plain", step=0)
    assert f"{attack}\\x1b]0;title\\x07" in printed
    assert "\x1b" not in printed


def test_an_incomplete_run_says_why_and_what_to_do(show):
    printed = show("alone")
    assert "trace: incomplete, so counts are lower bounds: the log has damaged lines" in printed
    assert "remedy: Ingest an undamaged copy" in printed
    assert "incomplete" not in show("old-0")


def test_a_run_with_no_calls_or_a_left_out_one_says_so(show):
    assert "No tool calls were recorded" in show("idle")
    assert "left out of comparisons: truncated" in show("twin", "local")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nope"], "no run 'nope'"),
        (["old"], "fits 3 runs"),
        (["twin"], "--source"),
        (["new-0", None, 2], "has 2 steps"),
    ],
)
def test_what_names_no_one_run_or_step_is_bad_input(show, arguments, cause):
    with pytest.raises(InputError, match=cause):
        show(*arguments)
