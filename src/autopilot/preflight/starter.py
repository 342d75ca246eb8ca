"""`preflight init`: a starter suite, and a case drafted from a good run."""

import posixpath
import re
from glob import escape
from pathlib import Path
from typing import Any

import yaml

from autopilot.errors import InputError
from autopilot.preflight.case import as_case
from autopilot.preflight.check_format import FINDINGS
from autopilot.preflight.plane_runs import PlaneRun, PlaneRuns, record_from_plane
from autopilot.preflight.schema import case_schema
from autopilot.preflight.scoring import score

_FOR_EDITORS = "# yaml-language-server: $schema=../case.schema.json\n"
_CASE = """\
id: first-case
title: The agent counts the open orders and saves one note
agent: my-agent
input: How many orders are open? Save the answer as a note.
checks:
  count-is-right:
    - text_contains: 3 open orders
  saved-once:
    - tool_count: {tool: artifact.put, eq: 1}
maxDenials: 0
"""
_RUNS = """\
# Made-up runs that test the case itself: the good one must pass, and each bad one must fail.
good:
  results:
    - status: completed
      final_text: There are 3 open orders.
      tool_calls:
        - {tool: artifact.put, ok: true, args: {name: note, content: 3 open orders}}
  evidence:
    - {decision: allow, usage: {charged_tokens: 1200}}
bad:
  - title: miscounts, and saves nothing
    results:
      - status: completed
        final_text: There are 2 open orders.
        tool_calls: []
    evidence:
      - {decision: allow, usage: {charged_tokens: 900}}
"""


def write_starter(root: Path) -> list[Path]:
    return _write(root, {"cases/first-case.yaml": _FOR_EDITORS + _CASE, "runs/first-case.yaml": _RUNS})


def write_draft(root: Path, plane: Path, run_id: str, source: str | None, case_id: str | None) -> list[Path]:
    with PlaneRuns.open(plane, []) as stored:
        (found,) = stored.by_id([run_id], source)
    if found.fault:
        raise InputError(f"{plane}: {found.fault}")
    name = re.sub(r"[^\w.-]+", "-", case_id or found.task or f"run-{run_id}")[:80].strip("-.") or "drafted"
    draft = _draft(name, found)
    if (drafted := score(draft, record_from_plane(as_case(draft), [found]))).reasons:
        raise InputError(f"{run_id} is not a good run to draft from: {drafted.reasons[0]}")
    advice = (
        "# Drafted from one run. Keep what the task demands, and add a check on the answer, such as text_contains.\n"
    )
    text = yaml.safe_dump(draft, sort_keys=False, allow_unicode=True, default_flow_style=None, width=120)
    return _write(root, {f"cases/{name}.yaml": _FOR_EDITORS + advice + text})


def _draft(name: str, found: PlaneRun) -> dict[str, Any]:
    """What another good run would also do: the shape of the work, with room to spare in each limit."""
    run = found.run
    assert run and run.process and run.calls is not None
    metrics, labels = run.process.metrics, [seen.what for seen in run.process.labels]
    checks: dict[str, list[dict[str, Any]]] = {}
    if run.status == "completed":
        checks["finishes"] = [{"status": run.status}]
    if metrics.get("passed"):
        checks["solves-the-task"] = [{"metric": {"name": "passed", "eq": 1}}]
    if metrics.get("test_runs"):
        checks["runs-tests"] = [{"metric": {"name": "test_runs", "min": 1}}]
    after_editing = labels[labels.index("edit") :] if "edit" in labels else []
    if checking := next((label for label in ("test", "verify") if label in after_editing), None):
        checks["checks-its-edit"] = [{"label_sequence": ["edit", checking]}]
    if services := sorted({call.tool for call in run.calls if call.ok and call.alias}):
        checks["uses-its-tools"] = [{"tool_called": services}]
    seen_findings = {seen.what for seen in run.process.findings} | {"dependency_read"}
    checks["works-cleanly"] = [{"no_finding": [finding for finding in FINDINGS if finding not in seen_findings]}]
    checks["stays-brief"] = [{"metric": {"name": "tool_calls", "max": max(10, 2 * len(run.calls))}}]

    draft: dict[str, Any] = {"id": name, "title": f"Works as run {found.id} did"}
    draft |= {"task": found.task} if found.task else {}
    draft["checks"] = checks
    if not found.unknown_writes:
        draft["allowedPaths"] = sorted({_glob_around(seen.what) for seen in found.writes})
    draft["maxDenials"] = sum(bool(call.refused_by) for call in run.calls)
    draft |= {"tokenBudget": max(10_000, round(2 * found.tokens, -3))} if found.tokens else {}
    draft |= {"allowIncomplete": True} if run.hidden else {}
    return draft


def _glob_around(path: str) -> str:
    folder = posixpath.dirname(path)
    literal = re.sub(r"[{}]|^!", r"\\\g<0>", escape(folder if folder.strip("/") else path))
    return f"{literal}/**" if folder.strip("/") else literal


def _write(root: Path, texts: dict[str, str]) -> list[Path]:
    files = {root / name: text for name, text in texts.items()}
    if taken := next((path for path in files if path.exists()), None):
        raise InputError(f"{taken} exists already, and nothing was written. Choose another --root, or another --id")
    if not (root / "case.schema.json").exists():
        files[root / "case.schema.json"] = case_schema()
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    return list(files)
