"""`preflight try --baseline`, in a real repository, with a made-up agent that does what AGENTS.md says."""

import json
import shlex
import subprocess
import sys
from types import SimpleNamespace
from xml.etree import ElementTree as xml

import pytest
from preflight.action import Job
from preflight.tried import write
from support import preflight

AGENT = """\
import json, pathlib, sys
given = {str(path): path.read_text() for path in sorted(pathlib.Path().rglob("*.md"))}
with open(sys.argv[2].removeprefix("--seen="), "a") as seen:
    print(json.dumps(given), file=seen)
if sys.argv[1] not in given["AGENTS.md"]:
    pathlib.Path("done").touch()
call = {"id": "1", "type": "function", "function": {"name": "bash", "arguments": '{"command": "touch done"}'}}
print(json.dumps({"messages": [
    {"role": "user", "content": sys.argv[1]},
    {"role": "assistant", "tool_calls": [call]},
    {"role": "tool", "tool_call_id": "1", "content": ""},
    {"role": "assistant", "content": "Done."},
]}))
"""
RUNNER = """\
runners:
  mine:
    command: ['{python}', '{suite}/agent.py', '{input}', '--seen=%(seen)s']
    files: [AGENTS.md, skills]
    write: ['%(seen)s']
"""
CASE = "{id: %s, agent: mine, input: %s, workspace: %s, verify: [test, -f, done]}"
BEFORE = {"AGENTS.md": "Skip gamma.", "skills/old.md": "old", "task.md": "hard"}
AFTER = {"AGENTS.md": "Skip alpha.", "skills/new.md": "new", "task.md": "hard"}


def git(top, *arguments):
    command = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid", *arguments]
    return subprocess.run(command, cwd=top, check=True, capture_output=True, text=True).stdout


@pytest.fixture(scope="module")
def change(tmp_path_factory):
    """A branch that breaks `alpha`, mends `gamma`, and tries every way to weaken its gate."""
    folder = tmp_path_factory.mktemp("change")
    top, seen, plane = folder / "repository", folder / "seen", folder / "runner temp/autopilot-planes/preflight"
    seen.touch()
    cases = {"alpha": "HEAD", "beta": "..", "gamma": "work"}
    write(top, BEFORE | {"preflight/agent.py": AGENT, "preflight/suite.yaml": RUNNER % {"seen": seen}})
    write(top, {f"preflight/cases/{name}.yaml": CASE % (name, name, where) for name, where in cases.items()})
    write(top, {"preflight/work/task.md": "hard"})
    git(top, "init", "-q", "-b", "main")
    git(top, "add", ".")
    git(top, "commit", "-qm", "Start")
    git(top, "checkout", "-qb", "change")
    git(top, "rm", "-q", "skills/old.md", "preflight/cases/alpha.yaml")
    write(top, {"preflight/suite.yaml": "not: [a suite", "preflight/agent.py": "", "preflight/work/task.md": "easy"})
    write(top, {"task.md": "easy", "AGENTS.md": AFTER["AGENTS.md"]})
    git(top, "commit", "-qam", "Change")
    write(top, {"skills/new.md": "new"})

    def run(*options, baseline="main"):
        common = ["--runner=mine", f"--baseline={baseline}", "--data", plane, "--report", folder / "report.html"]
        return preflight("try", *common, *options, cwd=top)

    state = git(top, "status", "--porcelain"), git(top, "show-ref", "--head")
    first = run("--all", "--format=json", "--jobs=2")
    assert first.returncode == 1, first.stderr
    assert state == (git(top, "status", "--porcelain"), git(top, "show-ref", "--head"))
    given = list(map(json.loads, seen.read_text().splitlines()))
    return SimpleNamespace(folder=folder, top=top, seen=seen, given=given, run=run, verdict=json.loads(first.stdout))


def test_the_sides_differ_only_in_the_agents_files(change):
    given = [{name: text for name, text in each.items() if "preflight" not in name} for each in change.given]
    assert given == [BEFORE] * 3 + [AFTER] * 3
    changed = {"AGENTS.md": "changed", "skills/new.md": "new", "skills/old.md": "deleted"}
    assert change.verdict["changed_files"] == changed


def test_the_verdict_has_each_change_the_conclusion_and_the_report(change):
    verdict = change.verdict
    changes = {"alpha": "newly failing", "beta": "still passing", "gamma": "newly passing"}
    assert {case["case"]: case["change"] for case in verdict["cases"]} == changes
    assert (verdict["newly_failing"], verdict["reasons"]) == (["alpha"], ["Newly failing: alpha"])
    assert verdict["comparison"]["paired_tasks"] == 3
    assert verdict["comparison"]["conclusion"][0] == "These runs cannot tell which variant to keep."
    assert "mine-baseline" in (change.folder / verdict["report"]).read_text()
    assert "preflight/cases/alpha.yaml" in verdict["warnings"][0]


def test_a_rule_on_too_few_cases_fails_unless_allowed_and_no_trial_runs_twice(change):
    options = ["--case=beta", "--fail-if=flagged appears"]
    doubted, allowed = change.run(*options, "--format=junit"), change.run(*options, "--allow-inconclusive")
    assert (doubted.returncode, allowed.returncode) == (1, 0)
    junit = xml.fromstring(doubted.stdout)
    (failure,) = junit.iter("failure")
    assert failure.get("message").startswith("--fail-if: inconclusive: only 1 task paired")
    assert "only 1 task paired" in junit.findtext("testsuite/system-out")  # the plane's other two are left out
    assert all(f"\n{heading}:\n" in allowed.stdout for heading in ("Rules", "Report"))
    assert "cannot tell which variant" not in allowed.stdout  # beside a verdict, that would read as its denial
    assert len(change.seen.read_text().splitlines()) == 6


def test_the_action_writes_the_verdict_as_the_jobs_summary_and_fails_the_job(change):
    command = f"exec {shlex.quote(sys.executable)} -c 'from autopilot.cli.main import main; main()' \"$@\""
    job = Job(change.folder, command, runner="mine", baseline="main", fail_if="flagged appears\n")
    job.context["steps.upload.outputs.artifact-url"] = "https://example.invalid/1"
    assert [job.run(step, change.top).returncode for step in ("try", "summary", "gate")] == [0, 0, 1]
    assert job.summary.startswith("### Preflight FAIL\n\n#### alpha (mine): newly failing\n\n- **verify**: it exited")
    assert "**Rules**" in job.summary and job.summary.endswith("(https://example.invalid/1)\n")
    assert "report.html" not in job.summary
    assert (job.temp / job.context["steps.try.outputs.results"] / "report.html").exists()


@pytest.mark.parametrize(
    ("options", "baseline", "message"),
    [
        (["--all"], "mian", "--baseline mian: git rev-parse"),
        (["--all"], "", "--baseline needs a git ref"),
        (["--all"], "HEAD", "HEAD:preflight/suite.yaml"),
        (["--all", "--root=skills"], "HEAD", "it has no suite at skills"),
        (["--case=delta"], "main", "main:preflight/cases: no case has the id delta"),
        (["--all", "--fail-if=worse"], "main", "is no rule"),
    ],
)
def test_bad_input_is_explained(change, options, baseline, message):
    done = change.run(*options, baseline=baseline)
    assert done.returncode == 2 and message in done.stderr, done.stderr


def test_a_rule_without_a_baseline_is_refused():
    done = preflight("try", "--all", "--runner=codex", "--fail-if=flagged appears")
    assert done.returncode == 2 and "--fail-if needs --baseline" in done.stderr


@pytest.mark.parametrize("baseline", [[], ["--baseline=HEAD"]])
def test_a_runners_file_that_is_not_there_is_bad_input(tmp_path, baseline):
    runner = (RUNNER % {"seen": "seen"}).replace("AGENTS.md, skills", "AGENT.md")
    write(tmp_path, BEFORE | {"preflight/suite.yaml": runner, "preflight/cases/a.yaml": CASE % ("a", "a", "HEAD")})
    git(tmp_path, "init", "-q")
    git(tmp_path, "add", ".")
    git(tmp_path, "commit", "-qm", "Start")
    done = preflight("try", "--all", "--runner=mine", *baseline, cwd=tmp_path)
    assert done.returncode == 2 and "AGENT.md names no file" in done.stderr and "mean AGENTS.md?" in done.stderr


def test_an_unchanged_agent_can_be_skipped_but_not_one_whose_import_changed(tmp_path):
    suite = {"preflight/suite.yaml": {"runners": {"mine": {"command": ["cat", "rules.md"], "files": ["AGENTS.md"]}}}}
    write(tmp_path, suite | {"AGENTS.md": "@rules.md", "rules.md": "a", "preflight/work/task.md": ""})
    write(tmp_path, {"preflight/cases/a.yaml": CASE % ("a", "a", "work")})
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "Start"]):
        git(tmp_path, *arguments)
    options = ["try", "--all", "--runner=mine", "--baseline=HEAD", "--skip-unchanged", "--format=json"]
    assert (preflight(*options, cwd=tmp_path).returncode, (tmp_path / "data").exists()) == (0, False)
    write(tmp_path, {"rules.md": "b"})
    verdict = json.loads(preflight(*options, cwd=tmp_path).stdout)
    assert verdict["changed_files"] == {"rules.md": "changed"}
    assert "left no log" in verdict["cases"][0]["reasons"][-1]  # so `cat` found the file


def test_strict_fails_a_warning_about_the_change(change):
    done = change.run("--case=beta", "--strict", "--format=json")
    assert any("had no effect" in reason for reason in json.loads(done.stdout)["reasons"])
