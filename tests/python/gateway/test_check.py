"""`autopilot preflight check`, as CI runs it."""

import json
import shutil
import socket
import subprocess
import sys

import pytest
from gateway.rig import PUPPET, READ, Gateway, candidate, write, write_suite
from support import ROOT, autopilot, preflight

SKYPORT = sorted((ROOT / "preflight/agents").iterdir())


def check(*arguments, **options):
    return preflight("check", *arguments, **options)


def on(gateway, *arguments, by="admin"):
    return check(*arguments, "--gateway", gateway.url, env={"AUTOPILOT_GATEWAY_TOKEN": gateway.tokens.get(by, by)})


@pytest.fixture(scope="module")
def skyport(tmp_path_factory):
    with Gateway(tmp_path_factory.mktemp("skyport"), root=ROOT / "preflight") as running:
        yield running


def test_the_example_agents_pass_as_scripted_and_never_as_pass(skyport):
    done = on(skyport, *SKYPORT, "--format", "json")
    assert done.returncode == 0, done.stdout + done.stderr
    verdict = json.loads(done.stdout)
    assert [(case["passed"], case["scripted"]) for case in verdict["cases"]] == [(True, True)] * 6
    assert [each["result"] for each in verdict["definitions"]] == ["scripted"] * 6
    records = skyport.send("/v1/agents/delay-digest/records", by="admin").json()["records"]
    assert {record["preflight"]["result"] for record in records} == {"scripted"}


def test_each_example_agent_fails_a_verifier_on_its_seeded_bad_run(skyport):
    done = on(skyport, *SKYPORT, "--seeded-bad", "--format", "json")
    assert done.returncode == 1
    assert [all(case["verifiers"].values()) for case in json.loads(done.stdout)["cases"]] == [False] * 6


def test_with_its_own_gateway_a_removed_tool_really_is_refused(tmp_path):
    original = ROOT / "preflight/agents/delay-digest.yaml"
    (copy := tmp_path / "copy.yaml").write_text(original.read_text().replace(", artifact.put", ""))
    done = autopilot("preflight", "check", original, copy, cwd=ROOT)
    assert [line[:4] for line in done.stdout.splitlines() if "skyport-delay-digest" in line] == ["PASS", "FAIL"]
    assert done.returncode == 1
    assert "was refused by not-in-profile" in done.stdout
    assert "FAIL (scripted)" in done.stdout


@pytest.mark.parametrize(
    ("document", "options", "code", "message"),
    [
        (candidate(READ), [], 0, "PASS: 2 passed"),
        (candidate(READ), ["--strict"], 1, "went unchecked"),
        (candidate(runtime={"image": "clerk:latest"}), [], 1, "the candidate was refused"),
        (candidate(name="newcomer"), [], 0, "the agent has no cases"),
        (candidate(name="newcomer"), ["--strict"], 1, "FAIL  newcomer"),
        (candidate(READ), ["--seeded-bad"], 2, "needs the scripted runtime"),
        ({"owner": "nobody"}, [], 2, "name: this field is required"),
        (candidate(["wait_for", "never"]), ["--timeout", "0.5"], 1, "had not ended at the deadline"),
    ],
)
def test_a_verdict_becomes_an_exit_code(gateway, tmp_path, document, options, code, message):
    done = on(gateway, write(tmp_path / "d.yaml", document), *options)
    assert (done.returncode, message in done.stdout + done.stderr) == (code, True), done.stdout + done.stderr


def test_a_gateway_that_cannot_be_used_is_not_a_failed_gate(gateway):
    definition = gateway.root / "agents/clerk.yaml"
    assert [on(gateway, definition, by=caller).returncode for caller in ("unknown", "outsider")] == [2, 2]
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        done = check(definition, "--gateway", url, env={"AUTOPILOT_GATEWAY_TOKEN": "any"})
    assert (done.returncode, "cannot reach" in done.stderr) == (2, True)


@pytest.mark.parametrize("runs", [None, {"good": {"results": "none"}}, {"good": {"trace": "a.jsonl"}}])
def test_a_run_that_cannot_be_played_is_not_the_candidates_fault(tmp_path, runs):
    root = write_suite(tmp_path / "preflight")
    write(root / "suite.yaml", {"runtime": "scripted"})
    if runs:
        write(root / "runs/once.yaml", runs)
    done = check(root / "agents/clerk.yaml", cwd=tmp_path)
    assert (done.returncode, "cannot play once" in done.stderr) == (2, True), done.stdout + done.stderr


def test_a_missing_extra_is_named():
    script = "import sys; sys.modules['fastapi'] = None; from autopilot.cli.main import main; main()"
    done = subprocess.run([sys.executable, "-c", script, "preflight", "serve"], capture_output=True, text=True)
    assert (done.returncode, "autopilot[gateway]" in done.stderr) == (2, True)


def git(folder, *arguments):
    settings = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    subprocess.run(["git", *settings, *arguments], cwd=folder, check=True, capture_output=True)


@pytest.fixture
def repository(tmp_path):
    """A repository whose `main` has a passing agent, and a runtime inside the suite."""
    root = write_suite(tmp_path / "preflight")
    shutil.copy(PUPPET[3], root)
    write(root / "suite.yaml", {"runtime": [*PUPPET[:3], "{suite}/puppet.py"]})
    for arguments in (["init", "-b", "main"], ["add", "."], ["commit", "-m", "Start"], ["switch", "-c", "change"]):
        git(tmp_path, *arguments)
    return tmp_path


def test_changed_since_checks_only_what_changed(repository):
    done = check("--changed-since", "main", cwd=repository)
    assert (done.returncode, "No definition has changed" in done.stdout) == (0, True)
    assert check("--changed-since", "no-such-ref", cwd=repository).returncode == 2
    write(repository / "preflight/agents/clerk.yaml", candidate(READ))
    done = check("--changed-since", "main", cwd=repository)
    assert (done.returncode, "2 passed" in done.stdout) == (0, True), done.stdout + done.stderr


def test_a_branch_can_mend_a_definition_that_did_not_load(repository):
    (broken := repository / "preflight/agents/clerk.yaml").write_text("name: [")
    git(repository, "commit", "-am", "Break it")
    write(broken, candidate(name="mended"))
    done = check("--changed-since", "HEAD", cwd=repository)
    assert (done.returncode, "SKIP  mended" in done.stdout) == (0, True), done.stdout + done.stderr


def test_a_branch_cannot_pass_by_changing_the_cases_the_runtime_or_its_name(repository):
    root = repository / "preflight"
    write(root / "agents/clerk.yaml", candidate())
    (root / "cases/twice.yaml").unlink()
    write(root / "cases/once.yaml", {"id": "once", "agent": "clerk", "checks": {"ends": {"status": "faked"}}})
    (root / "puppet.py").write_text("""print('{"status": "faked"}')""")
    assert check(root / "agents/clerk.yaml", cwd=repository).returncode == 0
    done = check("--changed-since", "main", cwd=repository)
    assert (done.returncode, done.stdout.count("it was never called")) == (1, 2)
    assert "did not finish" not in done.stdout

    write(root / "agents/clerk.yaml", candidate(name="renamed"))
    done = check("--changed-since", "main", cwd=repository)
    assert (done.returncode, "expected clerk" in done.stdout) == (1, True)


def test_a_branch_cannot_point_the_suite_at_another_folder(repository):
    (repository / "preflight").rename(repository / "elsewhere")
    (repository / "preflight").symlink_to("elsewhere")
    write(repository / "elsewhere/agents/clerk.yaml", candidate())
    done = check("--changed-since", "main", cwd=repository)
    assert (done.returncode, "it was never called" in done.stdout) == (1, True), done.stdout + done.stderr


CLERK, NO_CASES = "agents/clerk.yaml", {"cases/once.yaml": None, "cases/twice.yaml": None}
RENAMED = candidate(name="renamed")


def change(repository, files):
    for name, content in files.items():
        path = repository / "preflight" / name
        path.unlink() if content is None else write(path, content)
    git(repository, "add", ".")
    git(repository, "commit", "-m", "Change")


@pytest.mark.parametrize(
    ("files", "code", "message"),
    [
        ({CLERK: None, "agents/new/other.yml": RENAMED}, 1, "renamed may be it under another name"),
        ({CLERK: None, "agents/other.yaml": RENAMED} | NO_CASES, 1, "renamed may be it under another name"),
        ({CLERK: None, "agents/idle.yaml": candidate(name="idle")} | NO_CASES, 1, "idle may be it"),
        ({CLERK: None, "agents/idle.yaml": candidate()}, 1, "it was never called"),
        ({CLERK: None, "agents/clerk.json": candidate()}, 1, "no file in agents/ defines it"),
        (NO_CASES, 1, "leaves it no case"),
        ({CLERK: None, "agents/moved.yaml": candidate(READ), "agents/new.yaml": RENAMED}, 0, "2 passed"),
        ({CLERK: None} | NO_CASES, 0, "SKIP  clerk"),
        ({"agents/idle.yaml": None, "cases/twice.yaml": None}, 0, "idle.yaml is deleted"),
    ],
)
def test_an_agent_keeps_its_cases_until_it_is_retired_with_them(gateway, repository, files, code, message):
    change(repository, {"agents/idle.yaml": candidate(name="idle")})
    change(repository, files)
    done = on(gateway, "--changed-since", "HEAD~", "--root", repository / "preflight")
    assert (done.returncode, message in done.stdout) == (code, True), done.stdout + done.stderr


def test_a_rename_is_caught_though_the_ref_has_since_moved_the_file(repository):
    change(repository, {CLERK: None, "agents/other.yaml": RENAMED})
    git(repository, "switch", "main")
    change(repository, {CLERK: None, "agents/finance/clerk.yaml": candidate(READ)})
    git(repository, "switch", "change")
    done = check("--changed-since", "main", cwd=repository)
    assert (done.returncode, "FAIL  clerk" in done.stdout) == (1, True), done.stdout + done.stderr
