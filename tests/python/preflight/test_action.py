"""The GitHub Action: its scripts run as a runner runs them, and actionlint reads it and the workflows."""

import os
import re
import shutil
import subprocess

import pytest
import yaml
from preflight.action import ACTION, Job
from support import ROOT

TOOLS = os.pathsep.join([str(ROOT / ".venv/actionlint/bin"), os.environ["PATH"]])
needs_actionlint = pytest.mark.skipif(not shutil.which("actionlint", path=TOOLS), reason="run `make actionlint`")
ECHO = 'printf \'%s\\0\' "$@" >"$RUNNER_TEMP/arguments"; echo a verdict'
# A stand-in for GitHub's command, which notes each request that writes, and lists $EARLIER as the action's comments.
GH = 'if [[ $2 == --paginate ]]; then printf %s "$EARLIER"; else echo "$*" >"$RUNNER_TEMP/sent"; exit "$REFUSE"; fi'


def actionlint(folder, workflows):
    subprocess.run(["git", "init", "-q", folder], check=True)
    shutil.copy(ROOT / "action.yml", folder)
    (folder / ".github/workflows").mkdir(parents=True)
    for number, text in enumerate(workflows):
        (folder / f".github/workflows/{number}.yaml").write_text(text)
    return subprocess.run(["actionlint"], cwd=folder, env={"PATH": TOOLS}, capture_output=True, text=True)


def as_workflow(steps):
    """actionlint reads only a composite action's inputs and outputs, so its steps are given to it as a job."""
    inputs = {name: {"type": "string"} for name in ACTION["inputs"]}
    outputs = {name: output["value"] for name, output in ACTION["outputs"].items()}
    job = {"runs-on": "ubuntu-latest", "outputs": outputs, "steps": steps}
    return yaml.safe_dump({"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"action": job}}, width=1000)


@needs_actionlint
def test_actionlint_accepts_the_action_the_documented_workflow_and_our_own(tmp_path):
    blocks = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/guides/gate.md").read_text(), re.S)
    (documented,) = (block for block in blocks if "runs-on" in block)
    documented, uses = re.subn(r"OWNER/autopilot@\w+", "./", documented)
    ours = [path.read_text() for path in (ROOT / ".github/workflows").iterdir()]
    done = actionlint(tmp_path, [as_workflow(ACTION["runs"]["steps"]), documented, *ours])
    assert (uses, done.returncode, done.stdout) == (1, 0, "")


@needs_actionlint
def test_that_check_sees_a_wrong_input_and_an_unquoted_variable(tmp_path):
    step = {"shell": "bash", "env": {"NAME": "${{ inputs.runer }}"}, "run": "echo $NAME"}
    done = actionlint(tmp_path, [as_workflow([step])])
    assert '"runer" is not defined' in done.stdout and "SC2086" in done.stdout


def test_no_script_holds_an_expression_and_the_agent_is_not_given_the_token():
    steps = ACTION["runs"]["steps"]
    assert [step for step in steps if "${{" in step.get("run", "")] == []
    assert [step["id"] for step in steps if "token" in str(step).lower()] == ["comment"]


def test_inputs_arrive_as_they_were_typed(tmp_path):
    odd = "-a b \"c\" 'd' $(touch made) `touch made`; *"
    rules = f"flagged appears\n\n  \n{odd}\n"
    job = Job(tmp_path, ECHO, runner=odd, case=odd, root=odd, baseline=odd, fail_if=rules, allow_inconclusive="True")
    job.context["inputs.strict"] = "true"
    job.run("try", tmp_path)
    arguments = (job.temp / "arguments").read_text().split("\0")
    assert {f"--{name}={odd}" for name in ("runner", "case", "root", "baseline")} <= set(arguments)
    assert arguments[-5:] == ["--strict", "--allow-inconclusive", "--fail-if=flagged appears", f"--fail-if={odd}", ""]
    assert "--all" not in arguments and not (tmp_path / "made").exists()


def test_bad_input_fails_the_job_and_is_explained_in_its_summary(tmp_path):
    job = Job(tmp_path, "echo 'error: no <b>runner</b>' >&2; exit 2", runner="x", baseline="main")
    assert [job.run(step, tmp_path).returncode for step in ("try", "summary", "gate")] == [0, 0, 2]
    assert job.summary == "### Preflight FAIL: it could not run\n\n    error: no <b>runner</b>\n"


@pytest.mark.parametrize(
    ("earlier", "refuse", "sent"),
    [
        ("", "0", "POST repos/team/app/issues/7/comments"),
        ("41\n", "0", "PATCH repos/team/app/issues/comments/41"),
        ("", "1", "POST repos/team/app/issues/7/comments"),
    ],
)
def test_a_pull_request_has_one_comment_and_a_refusal_only_warns(tmp_path, earlier, refuse, sent):
    job = Job(tmp_path, ECHO, runner="x", baseline="main")
    job.install("gh", GH)
    job.run("try", tmp_path)
    done = job.run("comment", tmp_path, EARLIER=earlier, REFUSE=refuse)
    request, _, body = (job.temp / "sent").read_text().strip().partition(" --field body=@")
    assert request == f"api --silent --method {sent}"
    assert (job.temp / body).read_text() == "<!-- autopilot preflight -->\n\na verdict\n"
    assert (done.returncode, "::warning::" in done.stdout) == (0, refuse == "1")
