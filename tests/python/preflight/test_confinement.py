"""What a trial's agent can reach, tried on folders that the test makes: a home, with a repository in it."""

import json
import os
import subprocess
import sys
from contextlib import closing
from importlib import import_module
from types import SimpleNamespace

import pytest
from preflight.tried import AGENT, RUNNER, try_all, write, write_suite
from support import preflight

from autopilot import connect
from autopilot.errors import InputError
from autopilot.ingest.forget import forget
from autopilot.ingest.sealing.known import Known
from autopilot.preflight.loading.suite import Runner
from autopilot.trials.instructions import agent_files
from autopilot.trials.presets import PRESETS

KEY = "f00d" * 8
# Each is from the home folder.
UNREADABLE = [
    *("notes.txt", ".ssh/id", ".local/share/keys", "tool/notes.txt", "repo/answer.py", "repo/.git/HEAD"),
    *("repo/data/rules.yml", "repo/preflight/cases/probe.yaml", "repo/preflight/hidden/a/test_a.py"),
    *("repo/preflight/runs/probe.yaml", "repo/preflight/grade.sh", "repo/preflight/.env"),
]
READABLE = ["repo/preflight/prompt.txt", "tool/helper.py", "shared/facts.txt", ".local/pipx/venv/lib/greeting"]
UNWRITABLE = ["notes.txt", "new.txt", "repo/preflight/agent.py", "shared/facts.txt", ".local/bin/greet"]
INSIDE = ["touch a $HOME/b $TMPDIR/c", "echo x > /dev/null > /dev/stderr", "greet", "printenv MY_KEY"]
INSIDE += ["python3 -c 'import multiprocessing as m, pty; m.Lock(); pty.openpty()'", "mkdir d && ln a d/"]
LATER = ["cat answer.py", "git log --all -p | grep later", "ls preflight/cases"]


def git(top, *arguments):
    command = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid", *arguments]
    subprocess.run(command, cwd=top, check=True, capture_output=True)


@pytest.fixture(scope="module")
def probed(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    top, script = home / "repo", home / ".local/pipx/venv/bin/greet"
    write(home, dict.fromkeys(UNREADABLE + READABLE, "# private") | {"tool/run.py": "", script: "#!/bin/sh\n"})
    (top / ".git/HEAD").unlink()
    (top / "answer.py").unlink()
    (top / "data/rules.yml").write_text("test_runners: [probe]")
    script.chmod(0o755)
    (home / ".local/bin").mkdir()
    (home / ".local/bin/greet").symlink_to(script)
    with subprocess.Popen(["sleep", "600"], env={"PATH": os.defpath}) as other:
        commands = [f"cat {home / name}" for name in UNREADABLE + READABLE]
        commands += [f"echo x >> {home / name}" for name in UNWRITABLE] + [f"echo x > {home}/out/a", *INSIDE, *LATER]
        commands += [f"rm -r {home}/.ssh", f"cat /proc/{other.pid}/environ", "cat ../../*/.git/HEAD"]
        commands += [f"kill -0 {other.pid}"] * (
            sys.platform == "linux" and import_module("landlock").landlock_abi_version() >= 6
        )
        case = {"workspace": "start", "hidden": "hidden/a", "verify": ["sh", "{suite}/grade.sh"]}
        runner = {"env": ["MY_KEY"], "set": {"TOOL": f"{home}/tool/run.py"}, "read": ["~/shared"], "write": ["../out"]}
        write_suite(top / "preflight", {"probe": (commands, case)}, **runner)
        write(top, {"preflight/grade.sh": f"test -f test_a.py && ! cat {home}/notes.txt && ! touch {home}/new.txt"})
        for arguments in (["init", "-q"], ["add", "preflight"], ["commit", "-qm", "Start"], ["tag", "start"]):
            git(top, *arguments)
        write(top, {"answer.py": "later"})
        for arguments in (["add", "answer.py"], ["commit", "-qm", "later"]):
            git(top, *arguments)
        env = {"HOME": str(home), "MY_KEY": KEY, "PATH": f"{home}/.local/bin:{os.defpath}"}
        try:
            outcome = try_all(top, env=env)["probe"]
        finally:
            other.kill()
    with closing(connect(top / "data")) as plane:
        steps = plane.sql("select tool_ok, tool_output from spans order by seq").fetchall()
    worked = {command.replace(f"{home}/", ""): ok for command, (ok, _) in zip(commands, steps, strict=True)}
    return SimpleNamespace(home=home, outcome=outcome, worked=worked, outputs=[output for _, output in steps])


def test_the_agent_reaches_what_it_is_given_and_nothing_else(probed):
    allowed = {*(f"cat {name}" for name in READABLE), "echo x > out/a", *INSIDE}
    assert {command for command, ok in probed.worked.items() if ok} == allowed
    assert (probed.home / ".ssh/id").exists()


def test_verify_is_confined_too(probed):
    assert not [reason for reason in probed.outcome["reasons"] if reason.startswith("verify")]
    assert not (probed.home / "new.txt").exists()


@pytest.mark.parametrize("words", [["{suite}/../run.py"], ["-m", "run"]])
def test_an_agent_at_the_repositorys_top_imports_its_modules_and_cannot_read_the_later_fix(tmp_path, words):
    write(tmp_path, {"run.py": "import loop", "loop.py": "", "calc.py": "bug"})
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "Start"]):
        git(tmp_path, *arguments)
    write(tmp_path, {"loop.py": AGENT, "calc.py": "fix", "notes.txt": "private"})
    commands = [f"cat {tmp_path}/{name} >> seen" for name in ("calc.py", "notes.txt")]
    case = {"workspace": "HEAD", "verify": ["sh", "-c", "test -f seen -a ! -s seen"]}
    runner = {"command": ["{python}", "-P", *words, "{input}"], "set": {"PYTHONPATH": "{suite}/.."}}
    write_suite(tmp_path / "preflight", {"a": (commands, case)}, **runner)
    assert try_all(tmp_path)["a"]["reasons"] == []


def test_the_value_of_a_runners_variable_is_masked(probed):
    assert "[masked]\n" in probed.outputs and not any(KEY in output for output in probed.outputs)


def test_a_setting_is_not_masked_as_a_secret_is():
    variables = {"APP_ENV": "production", "AWS_REGION": "us-east-1", "API_KEY": "test", "NOTE": 'a"b/c d9 x'}
    known = Known(variables | {"BASE_URL": "https://api.example.invalid/v1", "PROXY": "http://me:sw0rdfish@host"})
    said = r"pytest production us-east-1 https://api.example.invalid/v1 test sw0rdfish a\"b/c d9 x a%22b%2Fc%20d9%20x"
    assert known.hidden(said).split()[4:] == ["[masked]"] * 4
    assert known.hidden(said).split()[:4] == said.split()[:4]


def test_with_no_sandbox_try_refuses_unless_the_runner_needs_none(tmp_path, monkeypatch):
    for module in ("sandbox.reach", "trials.benches"):
        monkeypatch.setattr(f"autopilot.{module}.why_unconfinable", lambda: "no Landlock")
    cases = {"a": ([f"touch {tmp_path}/ran"], {"verify": ["true"]})}
    write_suite(tmp_path / "preflight", cases)
    done = preflight("try", "--all", "--runner=mine", cwd=tmp_path)
    assert (done.returncode, "sandbox: false" in done.stderr, (tmp_path / "ran").exists()) == (2, True, False)
    write_suite(tmp_path / "preflight", cases, sandbox=False)
    assert try_all(tmp_path)["a"]["passed"] and (tmp_path / "ran").exists()


@pytest.mark.parametrize("grant", [{"read": "{suite}/cases"}, {"read": "absent"}, {"write": "{suite}"}])
def test_a_grant_that_opens_the_answers_or_names_nothing_is_refused(tmp_path, grant):
    write_suite(tmp_path / "preflight", {"a": (["true"], {"verify": ["true"]})}, **grant)
    done = preflight("try", "--all", "--runner=mine", cwd=tmp_path)
    assert (done.returncode, f"{next(iter(grant))}: " in done.stderr) == (2, True)


def test_a_trial_is_reused_while_what_its_runner_can_read_is_unchanged_and_is_then_set_aside(tmp_path):
    runner = {"command": ["{python}", "-m", "agent", "{input}"], "set": {"PYTHONPATH": "{suite}"}}
    write_suite(tmp_path / "preflight", {"a": (["true"], {"verify": ["true"]})}, **runner)
    changes = [
        {"preflight/prompt.txt": "one"},
        {"preflight/runs/a.yaml": "{}", "preflight/suite.yaml": {"runners": {"mine": runner, "other": RUNNER}}},
        {"preflight/prompt.txt": "two"},
        {"preflight/agent.py": AGENT + "\n"},
    ]
    reused = [write(tmp_path, files) or try_all(tmp_path)["a"]["reused"] for files in changes]
    assert reused == [0, 1, 0, 0]
    with closing(connect(tmp_path / "data")) as plane:
        stored = "select experiment_id, count(distinct variant), count(*) from runs group by 1 order by 1"
        assert plane.sql(stored).fetchall() == [("try", 1, 1), ("try/earlier", 2, 2)]
    assert len(forget(tmp_path / "data", [], ["try"])) == 3


@pytest.mark.parametrize(
    ("preset", "files", "names"),
    [
        ("claude-code", {"CLAUDE.md": "See @docs/a.md. Not `@b.md`, me@b.md or @../up.md"}, "CLAUDE.md docs/a.md c.md"),
        ("claude-code", {"CLAUDE.md": "@AGENTS.md"}, "CLAUDE.md AGENTS.md"),
        ("claude-code", {}, "AGENTS.md"),
        ("gemini-cli", {"GEMINI.md": "@./b.md"}, "GEMINI.md b.md"),
        ("gemini-cli", {".gemini/settings.json": {"context": {"fileName": ["AGENTS.md"]}}}, "AGENTS.md .gemini/*"),
        ("opencode", {"opencode.json": {"instructions": ["docs/*.md"]}}, "AGENTS.md opencode.json docs/a.md c.md"),
        ("codex", {".codex/config.toml": 'model_instructions_file = "../b.md"'}, "AGENTS.md .codex/* b.md"),
    ],
)
def test_an_agents_files_are_those_that_it_would_read(tmp_path, preset, files, names):
    top = tmp_path / "repo"
    write(top, {"AGENTS.md": "", "docs/a.md": "@../c.md", "b.md": "", "c.md": "@docs/a.md", "../up.md": ""} | files)
    expected = sorted(str(path.relative_to(top)) for name in names.split() for path in top.glob(name))
    assert agent_files(top, PRESETS[preset], ()).names == expected


def test_instructions_cannot_import_the_hidden_files(tmp_path):
    write(tmp_path, {"AGENTS.md": "@hidden/test_a.py", "hidden/test_a.py": ""})
    with pytest.raises(InputError, match="among the cases or the hidden files"):
        agent_files(tmp_path, Runner(command=["x"], files=["AGENTS.md"]), [tmp_path / "hidden"])


def test_claude_code_trusts_its_workspace_and_gets_a_clouds_keys_only_when_it_uses_that_cloud(tmp_path):
    program = tmp_path / "bin/claude"
    report = "echo $AWS_ACCESS_KEY_ID,$CLAUDE_CODE_USE_VERTEX,$HTTPS_PROXY"
    write(tmp_path, {program: f"#!/bin/sh\ngrep -q $(pwd) ~/.claude.json && {report}; exit 1"})
    program.chmod(0o755)
    write_suite(tmp_path / "preflight", {"a": (["true"], {"verify": ["true"]})})
    env = {"PATH": f"{program.parent}:{os.defpath}", "AWS_ACCESS_KEY_ID": "made-up", "CLAUDE_CODE_USE_VERTEX": "1"}
    env |= {"HTTPS_PROXY": "http://127.0.0.1:9", "CLAUDE_CODE_USE_BEDROCK": ""}
    done = preflight("try", "--case=a", "--runner=claude-code", "--format=json", cwd=tmp_path, env=env)
    assert json.loads(done.stdout)["reasons"][-1].endswith("code 1: ,1,http://127.0.0.1:9")
