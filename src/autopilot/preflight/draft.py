"""`preflight init --from-run`: a case drafted from a task's good runs, with its good and bad runs as proof."""

import posixpath
import re
from collections.abc import Sequence
from glob import escape
from pathlib import Path
from typing import Any

import yaml

from autopilot.errors import InputError
from autopilot.preflight.checking.endings import abnormal, has_end
from autopilot.preflight.checking.scoring import score
from autopilot.preflight.loading.case import Case, as_case
from autopilot.preflight.loading.check_format import INTEGRITY
from autopilot.preflight.runs.plane_runs import PlaneRun, PlaneRuns, record_from_plane
from autopilot.preflight.runs.record import Process
from autopilot.preflight.runs.saved_runs import saved, saved_without_work
from autopilot.preflight.starter import FOR_EDITORS, write_new
from autopilot.text import counted, one_line

_MOST_IN_PROOF = 5  # of good runs, and of bad ones
_HEADROOM = 2


def write_draft(root: Path, plane: Path, run_id: str, source: str | None, case_id: str | None) -> list[Path]:
    with PlaneRuns.open(plane, []) as stored:
        (named,) = stored.by_id([run_id], source)
        if named.fault:
            raise InputError(f"{plane}: {named.fault}")
        others = [run for run in stored.of_task(named.task) if run != named] if named.task else []
        runs, findings = [named, *others], stored.findings_to_avoid()
        # Naming a run vouches for it. Any other needs a verdict.
        hopeful = [run for run in runs if not _fault(run) and (run is named or _passed(run))]
        objections = [(run, _reasons(_draft([run], findings), run)) for run in hopeful]
        good = [run for run, reasons in objections if not reasons]
        if not good:
            why = _fault(named) or objections[0][1][0]
            raise InputError(f"{run_id} is not a good run to draft from, and its task has no other: {why}")
        prompt = next(filter(None, map(stored.prompt, good)), None)

    name = re.sub(r"[^\w.-]+", "-", case_id or named.task or f"run-{run_id}")[:80].strip("-.") or "drafted"
    draft = {"id": name, "title": f"Works as the good runs of {named.task or run_id} did"}
    draft |= {"task": named.task} if named.task else {}
    draft |= {"input": prompt} if prompt else {}
    case = draft | _draft(good, findings) | {"id": name}
    objections += [(run, _reasons(case, run)) for run in good]
    good = [run for run in good if not _reasons(case, run)] or good
    notes = [
        f"Drafted from {counted(len(good), 'good run')}. Keep what the task demands, and add a check on the answer.",
        *([] if prompt else ["The plane does not hold the whole prompt. Write it as `input`."]),
        *(["Some of them are incomplete, so it sets allowIncomplete."] if "allowIncomplete" in case else []),
        *(f"Left out {run.id}: {reasons[0]}" for run, reasons in objections if reasons),
    ]
    bad = [run for run in runs if _fault(run) and _reasons(case, run)]
    files = {f"cases/{name}.yaml": FOR_EDITORS + _yaml(notes, case), **_proof(plane, name, good, bad)}
    written = write_new(root, files)
    return list(dict.fromkeys(path.parents[3] if path.suffix == ".parquet" else path for path in written))


def _process(run: PlaneRun) -> Process:
    assert run.run and run.run.process
    return run.run.process


def _passed(run: PlaneRun) -> float | None:
    return _process(run).metrics.get("passed")


def _fault(run: PlaneRun) -> str | None:
    if flags := _process(run).flags:
        return f"it is flagged for {flags[0].what}"
    return "it failed its task" if _passed(run) == 0 else None


def _reasons(case: dict[str, Any], run: PlaneRun) -> list[str]:
    return score(case, record_from_plane(as_case(case), [run])).reasons


def _draft(good: Sequence[PlaneRun], findings: list[str]) -> dict[str, Any]:
    """What all of the runs did, with room to spare in each limit."""
    runs = [each.run for each in good if each.run]
    draft: dict[str, Any] = {"id": "draft", "checks": _checks(good, findings)}
    if not any(each.unknown_writes for each in good):
        draft["allowedPaths"] = _globs([seen.what for each in good for seen in each.writes])
        draft |= {"minPathsTouched": 0} if draft["allowedPaths"] and not all(each.writes for each in good) else {}
    draft["maxDenials"] = _HEADROOM * max(1, *(sum(bool(call.refused_by) for call in run.calls or ()) for run in runs))
    # A stated budget fails a run whose tokens are unknown.
    tokens = max(each.tokens or 0 for each in good)
    if all(each.tokens for each in good) or tokens > Case.model_fields["token_budget"].default:
        draft["tokenBudget"] = max(10_000, round(_HEADROOM * tokens, -3))
    is_unseen = any(run.hidden or not has_end(run) for run in runs) or any(_process(each).unseen for each in good)
    return draft | ({"allowIncomplete": True} if is_unseen else {})


def _checks(good: Sequence[PlaneRun], findings: list[str]) -> dict[str, list[dict[str, Any]]]:
    runs, processes = [each.run for each in good if each.run], [_process(each) for each in good]
    checks: dict[str, list[dict[str, Any]]] = {}
    # A run may pass although it ran out of time, and only a status check lets such an end through.
    passing = [each.run for each in good if each.run and _passed(each)]
    statuses = sorted({word for run in passing for word in (run.status, *abnormal(run)[:1]) if word})
    statuses = list(dict.fromkeys(["completed", *statuses]))
    if all(run.status in statuses for run in runs):
        checks["finishes"] = [{"status": statuses}]
    elif len(statuses) > 1:  # some log does not say how its run ended
        checks["finishes"] = [{"any_of": [{"status": statuses}, {"metric": {"name": "passed", "eq": 1}}]}]
    if all(map(_passed, good)):
        checks["solves-the-task"] = [{"metric": {"name": "passed", "eq": 1}}]
    if all(process.metrics.get("test_runs") for process in processes):
        checks["runs-tests"] = [{"metric": {"name": "test_runs", "min": 1}}]
    if all({"test", "verify"} & _after_editing(process) for process in processes):
        checks["checks-its-edit"] = [{"any_of": [{"label_sequence": ["edit", way]} for way in ("test", "verify")]}]
    if services := set.intersection(*({c.tool for c in run.calls or () if c.ok and c.alias} for run in runs)):
        checks["uses-its-tools"] = [{"tool_called": sorted(services)}]
    seen = {finding.what for process in processes for finding in process.findings}
    checks["works-cleanly"] = [{"no_finding": [INTEGRITY, *(name for name in findings if name not in seen)]}]
    most_calls = max(len(run.calls or ()) for run in runs)
    checks["stays-brief"] = [{"metric": {"name": "tool_calls", "max": max(10, _HEADROOM * most_calls)}}]
    return checks


def _after_editing(process: Process) -> set[str]:
    labels = [seen.what for seen in process.labels]
    return set(labels[labels.index("edit") :]) if "edit" in labels else set()


def _globs(paths: list[str]) -> list[str]:
    """The folder of each path, or the path itself at the top, without those that another covers."""
    globs = set()
    for path in paths:
        folder = posixpath.dirname(path)
        literal = re.sub(r"[{}]|^!", r"\\\g<0>", escape(folder if folder.strip("/") else path))
        globs.add(f"{literal}/**" if folder.strip("/") else literal)
    folders = [glob.removesuffix("**") for glob in globs if glob.endswith("/**") and not glob.startswith("..")]
    return sorted(glob for glob in globs if not any(glob.startswith(up) and glob != f"{up}**" for up in folders))


def _proof(plane: Path, name: str, good: Sequence[PlaneRun], bad: Sequence[PlaneRun]) -> dict[str, str | bytes]:
    """The runs file, and a copy of each run, so that the proof needs neither the plane nor the logs."""
    bad = sorted(bad, key=lambda run: not _process(run).flags)
    chosen = {
        "good": [(run.id, saved(plane, run)) for run in good[:_MOST_IN_PROOF]],
        "bad": [(f"{run.id}: {_fault(run)}", saved(plane, run)) for run in bad[:_MOST_IN_PROOF]]
        or [("made up: does nothing, and fails its task", saved_without_work(plane, good[0]))],
    }
    script: dict[str, list[dict[str, str]]] = {kind: [] for kind in chosen}
    copies: dict[str, bytes] = {}
    for kind, runs in chosen.items():
        for number, (title, tables) in enumerate(runs, 1):
            folder = f"traces/{name}/{kind}-{number}"
            script[kind].append({"title": title, "trace": folder})
            copies |= {f"runs/{folder}/{path}": content for path, content in tables.items()}
    note = "Each good run must pass the case, and each bad one must fail. The copies hold prompts and tools' output."
    return {f"runs/{name}.yaml": _yaml([note], script), **copies}


class _Dumper(yaml.SafeDumper):
    def represent_text(self, text: str) -> yaml.ScalarNode:
        return self.represent_scalar("tag:yaml.org,2002:str", text, "|" if "\n" in text else None)


_Dumper.add_representer(str, _Dumper.represent_text)


def _yaml(comments: Sequence[str], content: dict[str, Any]) -> str:
    text = yaml.dump(content, Dumper=_Dumper, sort_keys=False, allow_unicode=True, default_flow_style=None, width=120)
    return "".join(f"# {one_line(comment, 300)}\n" for comment in comments) + text
