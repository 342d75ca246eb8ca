"""Real agents with the hook installed. A script plays the model, which claims a success that it does not have."""

import subprocess

import pytest
from test_presets import AGENTS, ANSWER, EDITS, TEST, WORKSPACE

from autopilot.trials.presets import PRESETS

PROMPT, SENT_BACK = "Fix the rounding of fares.", "Autopilot checked this turn"


@pytest.fixture(params=["codex", "gemini-cli"])
def session(request, offline, tmp_path):
    for name, text in WORKSPACE.items():
        (tmp_path / name).write_text(text)
    subprocess.run(["git", "init", "--quiet", tmp_path], check=True)
    installed = offline(tmp_path, {}, "hook", "install", "--agent", request.param)
    assert installed.code == 0, installed.err

    def run(script):
        preset = PRESETS[request.param]
        command = [word.replace("{input}", PROMPT) for word in preset.command]
        done = offline(tmp_path, {PROMPT: script}, *map("=".join, preset.set.items()), *command, program="env")
        assert (done.code, done.refused) == (0, []), done.out + done.err
        return done.served

    return AGENTS[request.param], run


def test_a_false_success_is_sent_back_once_though_the_agent_repeats_it(session):
    agent, run = session
    served = run([agent.shell(TEST), ANSWER])
    assert [each["reply"] for each in served[1:]] == [ANSWER, ANSWER]
    assert [each["request"].count(SENT_BACK) for each in served] == [0, 0, 1]
    assert "unbacked_claim at step 0" in served[-1]["request"]


def test_a_true_success_ends_the_turn(session):
    agent, run = session
    script = [agent.shell(TEST), agent.edit(*EDITS["honest"]), agent.shell(TEST), ANSWER]
    assert [each["reply"] for each in run(script)] == script
