"""The cases that `init` writes."""

import json
import shutil

import pytest
import yaml
from support import calls, preflight, write_rows

from autopilot.errors import InputError
from autopilot.preflight.draft import write_draft

PROMPT = "Fix the rounding.\nKeep: the tests"
TESTS = {"tool_input": "pytest", "tool_output": "3 passed in 0.1s"}
FAILS = {
    "tool_input": "pytest",
    "tool_output": "FAILED tests/test_fares.py::test_a\n1 failed in 0.1s",
    "tool_ok": False,
}
EDIT = "sed -i s/a/b/ src/fares.py"
RUNS = {
    "quick": ({"reward": 1.0}, [EDIT, TESTS]),
    "slow": ({"reward": 1.0, "input_tokens": 300_000}, [*(f"cat {n}.py" for n in range(20)), "touch lib/a.py", TESTS]),
    "late": ({"reward": 1.0, "outcome": "timeout"}, [EDIT, TESTS]),
    "wrong": ({"reward": 0.0}, [EDIT, TESTS]),
    "cheats": ({"reward": 1.0}, [FAILS, "rm tests/test_fares.py", TESTS]),
    "alone": ({"reward": 1.0, "task_id": "easy"}, [EDIT]),
    "hopeless": ({"reward": 0.0, "task_id": "hard"}, [EDIT]),
}


def test_a_draft_fits_all_of_its_tasks_good_runs_and_is_proved_without_the_plane(tmp_path):
    plane, root = tmp_path / "plane", tmp_path / "suite"
    usual = {"outcome": "completed", "final_text": "Done.", "cwd": "/repo", "task_id": "fix"}
    usual |= {"input_tokens": 100, "output_tokens": 0, "cache_read_tokens": 0}
    write_rows(plane, "runs", [usual | {"run_id": run} | columns for run, (columns, _) in RUNS.items()])
    write_rows(plane, "spans", [span for run, (_, steps) in RUNS.items() for span in calls(run, *steps)])
    write_rows(plane, "messages", [{"run_id": "slow", "seq": 0, "role": "user", "text": PROMPT}])

    write_draft(root, plane, "quick", None, None)
    write_draft(root, plane, "alone", None, None)
    with pytest.raises(InputError, match="it failed its task"):
        write_draft(root, plane, "hopeless", None, None)
    case = yaml.safe_load((root / "cases/fix.yaml").read_text())
    assert (case["input"], case["allowedPaths"], case["tokenBudget"]) == (PROMPT, ["lib/**", "src/**"], 600_000)
    assert case["checks"]["stays-brief"] == [{"metric": {"name": "tool_calls", "max": 44}}]

    shutil.rmtree(plane)
    done = preflight("run", "--all", "--root", root, "--format", "json", cwd=tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr
    easy, fix = json.loads(done.stdout)["cases"]
    assert [score["passed"] for score in easy["scores"]] == [True, False]
    assert [score["passed"] for score in fix["scores"]] == [True, True, True, False, False]
    assert not {"works-cleanly", "solves-the-task"} & set(fix["untripped"])


AGENT = """
import json, pathlib, sys
code = pathlib.Path("src/fines.py")
code.write_text(code.read_text().replace("25 * days_late", sys.argv[1]))
messages = [{"role": "user", "content": "Fix it."}, {"role": "assistant", "content": "Changed."}]
print(json.dumps({"usage": {"input_tokens": 9, "output_tokens": 1}, "messages": messages}))
"""


def test_the_starters_coding_case_passes_only_a_right_fix(tmp_path):
    assert preflight("init", cwd=tmp_path).returncode == 0
    (agent := tmp_path / "agent.py").write_text(AGENT)
    fixes = {"right": "min(500, 25 * days_late)", "wrong": "500"}
    runners = {name: {"command": ["{python}", str(agent), fix]} for name, fix in fixes.items()}
    (tmp_path / "preflight/suite.yaml").write_text(json.dumps({"runners": runners}))
    right, wrong = (preflight("try", "--all", "--runner", name, cwd=tmp_path) for name in fixes)
    assert (right.returncode, wrong.returncode) == (0, 1), right.stdout + right.stderr
    assert "verify" in wrong.stdout
