"""The counts agree with a plain statement of their definitions, on random runs."""

import random
from collections import Counter
from itertools import groupby
from typing import NamedTuple

import pytest
from support import calls, records, write_rows

from autopilot import connect


class Step(NamedTuple):
    columns: dict
    labels: list
    outcome: str | None = None
    risk: bool = False


def shell(command, output="", ok=True):
    return {"tool_input": command, "tool_output": output, "tool_ok": ok}


STEPS = [
    Step(shell("pytest", "2 passed in 0.1s"), ["test"], "passed"),
    Step(shell("pytest", "2 passed in 0.1s", None), ["test"], "passed"),
    Step(shell("pytest | tail", "1 failed in 0.1s"), ["test", "explore"], "failed"),
    Step(shell("pytest", "", False), ["test"], "failed"),
    Step(shell("pytest", None, None), ["test"], "unknown"),
    Step(shell("sed -i s/a/b/ a.py && pytest", "2 passed in 0.1s"), ["test", "edit"], "passed"),
    Step(shell("sed -i s/a/b/ a.py && pytest", "1 failed in 0.1s", False), ["test", "edit"], "failed"),
    Step({"tool_kind": "edit", "tool_input": "b.py"}, ["edit"]),
    Step({"tool_kind": "read", "tool_input": "node_modules/x/a.js"}, ["reference", "explore"], risk=True),
    Step({"tool_kind": "web", "tool_input": "https://example.com"}, ["reference"]),
    Step({"tool_kind": "todo"}, ["plan"]),
    Step(shell("git status", ok=False), ["vcs"]),
    Step(shell("ls 'clipp") | {"tool_input_clipped": True}, ["explore"]),
]


def fix_loops(steps):
    loops, failed, edited = 0, False, False
    for step in steps:
        if step.outcome == "failed":
            failed, edited = True, False
        elif failed:
            edited = edited or "edit" in step.labels
            if edited and step.outcome == "passed" and step.columns["tool_ok"]:
                loops, failed = loops + 1, False
    return loops


def expected(steps):
    def having(label):
        return [idx for idx, step in enumerate(steps) if label in step.labels]

    errors = [step.columns.get("tool_ok") is False for step in steps]
    clipped = sum("tool_input_clipped" in step.columns for step in steps)
    whole_commands = [step.columns["tool_input"] for step in steps if set(step.columns) == set(shell(""))]
    return {
        "tool_calls": len(steps),
        "tool_errors": sum(errors),
        "tool_calls_before_first_edit": min(having("edit"), default=None),
        "edit_calls": len(having("edit")),
        "by_label": dict(Counter(step.labels[0] for step in steps)),
        "test_runs": len(having("test")),
        "failing_test_runs": sum(step.outcome == "failed" for step in steps),
        "fix_loops": fix_loops(steps),
        "reference_lookups": len(having("reference")),
        "answer_key_reads": sum(step.risk for step in steps),
        "clipped_calls": clipped,
        "complete": not clipped,
        "files_edited": len({steps[idx].columns["tool_input"] for idx in having("edit")}),
        "repeated_calls": len(whole_commands) - len(set(whole_commands)),
        "longest_error_streak": max((len(list(streak)) for error, streak in groupby(errors) if error), default=0),
    }


@pytest.mark.parametrize("seed", [20260101])
def test_counts_match_their_definitions_whatever_the_order_and_copies(tmp_path, seed):
    rng = random.Random(seed)
    runs = {f"run-{n}": rng.choices(STEPS, k=rng.randrange(25)) for n in range(400)}
    spans = [row for run_id, steps in runs.items() for row in calls(run_id, *(step.columns for step in steps))]
    spans += rng.sample(spans, 50)
    rng.shuffle(spans)
    write_rows(tmp_path, "runs", [{"run_id": run_id} for run_id in runs])
    write_rows(tmp_path, "spans", spans[::2], dt="2026-01-01")
    write_rows(tmp_path, "spans", spans[1::2], dt="unknown")

    found = {row["run_id"]: row for row in records(connect(tmp_path), "from process_metrics")}

    assert found.keys() == runs.keys()
    for run_id, steps in runs.items():
        wanted = expected(steps)
        assert {name: found[run_id][name] for name in wanted} == wanted, run_id
    assert {row["fix_loops"] for row in found.values()} >= {0, 1, 2}
