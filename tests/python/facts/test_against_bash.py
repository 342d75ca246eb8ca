"""Whatever real bash runs is among the facts as more than an attempt, or they say that something is unread."""

import os
import shutil
import subprocess

import pytest
from shell_grammar import STAND_INS, Grammar

from autopilot.facts.rows import Call
from autopilot.facts.run import facts_of

BASH = shutil.which("bash")
SCRIPTS = int(os.environ.get("SCRIPTS_AGAINST_BASH", "400"))


@pytest.fixture(scope="module")
def ran(tmp_path_factory):
    """Runs a script in an empty folder. Its PATH holds only stand-ins that note their first argument, and bash."""
    top = tmp_path_factory.mktemp("bash")
    (top / "bin").mkdir()
    (top / "bin/bash").symlink_to(BASH)
    for status, name in enumerate(STAND_INS):
        (top / "bin" / name).write_text(f'#!/bin/sh\necho "{name} $1" >> "$RECORD"\nexit {status % 2}\n')
        (top / "bin" / name).chmod(0o755)

    def run(script, seed):
        folder, record = top / str(seed), top / f"{seed}.record"
        folder.mkdir()
        record.touch()
        environment = {"PATH": str(top / "bin"), "HOME": str(folder), "RECORD": str(record)}
        command = [BASH, "--norc", "-c", script]
        subprocess.run(command, cwd=folder, env=environment, stdin=subprocess.DEVNULL, capture_output=True, timeout=60)
        return {line.strip() for line in record.read_text().splitlines()}

    return run


def test_every_program_that_bash_runs_is_found_or_the_script_is_unread(ran):
    missed, read_whole = [], 0
    for seed in range(SCRIPTS):
        script = Grammar(seed).script(depth=seed % 3 + 1)
        commands = facts_of([Call(tool_input=script)]).commands
        if not any(command.unread for command in commands):
            read_whole += 1
            happened = [command for command in commands if not command.is_attempt]
            found = {" ".join([command.program, *command.arguments[:1]]) for command in happened}
            # An argument that stays as typed, such as `${UNSET:-push}`, may be any.
            vague = {line.split()[0] for line in found if "$" in line}
            if lacking := {line for line in ran(script, seed) - found if line.split()[0] not in vague}:
                missed.append((seed, lacking, script))
    assert not missed, min(missed, key=lambda miss: len(miss[2]))
    assert read_whole > SCRIPTS / 2, "to call everything unread would pass too"
