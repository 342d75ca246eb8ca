"""One made-up plane for the report and for `show`."""

import pytest
from support import calls, write_rows

from autopilot.report.page import Request, write_report

ATTACK = "</script><script>window.hit=1</script><!--<script><img src=x onerror=window.hit=1>{{7*7}}\"'&amp;[red]"
EVERY_ACTIVITY = [
    "ls",
    {"tool_kind": "web", "tool_input": "https://example.com/docs"},
    {"tool_kind": "plan", "tool_input": "", "tool_name": "TodoWrite"},
    {"tool_kind": "edit", "tool_input": "app.py"},
    "cargo build",
    "ruff check .",
    "pip install rich",
    "git status",
    "sleep 1",
    "python app.py",
    {"tool_input": "pytest", "tool_output": "\x1b[32m3 passed\x1b[0m in 0.1s\r\n"},
]


@pytest.fixture(scope="session")
def attack():
    return ATTACK


@pytest.fixture(scope="session")
def plane(tmp_path_factory):
    plane, runs, spans = tmp_path_factory.mktemp("a plane's [folder] é"), [], []

    def add(run_id, steps, **columns):
        runs.append({"run_id": run_id} | columns)
        spans.extend(span | {"source": columns.get("source", "local")} for span in calls(run_id, *steps))

    for task in range(3):
        trial = {"experiment_id": "shop", "task_id": f"task-{task}"}
        mines = {"tool_input": "git reflog", "tool_output": "abc123 HEAD@{0}: the fix"}
        add(f"old-{task}", EVERY_ACTIVITY, variant="old", verify_passed=True, **trial)
        add(f"new-{task}", ["ls", mines if task == 1 else "pwd"], variant="new", verify_passed=task != 2, **trial)
    for variant in (ATTACK, "plain"):
        step = {"tool_input": f"git reflog # {ATTACK}", "tool_output": f"{ATTACK}\x1b]0;title\x07", "tool_name": ATTACK}
        names = dict.fromkeys(["experiment_id", "task_id", "harness", "model_id", "outcome", "final_text"], ATTACK)
        add(f"{ATTACK}#&step=9{variant}", [step], variant=variant, **names)
    long = {
        "tool_input": "cat log",
        "tool_output": "start" + "." * 20_000 + "the end",
        "tool_ok": False,
        "exit_code": 3,
    }
    add("alone", [long], task_id="solo", cost_usd=float("nan"), damaged_lines=2)
    add("idle", [])
    add("twin", ["ls"], truncated=True)
    unsure = {"tool_input": "pwd", "tool_ok": None}
    answered = unsure | {"tool_output": "/repo"}
    add("twin", [unsure, answered, answered | {"tool_kind": "other"}], source="session")
    write_rows(plane, "runs", runs)
    write_rows(plane, "spans", spans)
    return plane


@pytest.fixture
def visit(browser, plane, tmp_path):
    """Opens a report offline. A script error, or a request for anything else, fails the test."""
    out, faults, contexts = tmp_path / "report.html", [], []

    def opened(request=None, address="#tab=runs", **options):
        write_report(plane, out, request or Request("shop"))
        contexts.append(browser.new_context(offline=True, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("console", faults.append)
        page.on("request", lambda sent: sent.url.startswith((out.as_uri(), "data:")) or faults.append(sent.url))
        page.goto(out.as_uri() + address)
        return page

    yield opened
    for context in contexts:
        context.close()
    assert not faults
