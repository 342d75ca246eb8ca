"""Makes one run of a trial's logs, and adds the changes that they do not show."""

import difflib
import json
import posixpath
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from autopilot.ingest.merging.merge import in_sequence, merge
from autopilot.ingest.model import Call, Run
from autopilot.ingest.reading.read import read_file
from autopilot.ingest.sealing.mask import mask
from autopilot.ingest.storing.parts import unpack

# An agent's log is not asked how the agent did.
_NOT_ITS_TO_SAY = ("reward", "excluded", "verify_passed")
_CLOCK_SLACK_NS = 20_000_000  # a file's time comes from a coarser clock than a log's
_MAX_PATCHED_BYTES, _MAX_PATCHED_FILES = 1 << 16, 200


def read(paths: Sequence[Path], where: str) -> tuple[Run, str | None]:
    """The sealed run, related to no other, and the cause if a log is missing or could not be read."""
    readings = [read_file(path, {}) for path in paths]
    runs, _ = merge([unpack(part.body) for reading in readings for part in reading.parts])
    if not runs:
        cause = next((reading.note for reading in readings if reading.note), "no file holds a run")
        return Run("", unrecorded_work=True), f"the agent left no log in {where}: {cause}"
    run = replace(in_sequence(runs), aliases=[], absorbs=[], shares=[], history=[], span_parents={}, piece="")
    run.trial = run.forked_from = run.origin = run.verify_passed = None
    run.columns = {name: value for name, value in run.columns.items() if name not in _NOT_ITS_TO_SAY}
    return run, next((f"a log was not read: {each.note}" for each in readings if each.status == "failed"), None)


def storable(path: str) -> str:
    return path.encode(errors="replace").decode()


def add_changes(run: Run, changed: Mapping[str, str], start: Path, workspace: Path) -> None:
    """Add each change that no file tool made to the `files` of the call that most likely made it.

    The models read a call's `files` as what it touched, and take neither counts nor labels from them. They read
    `workspace_patch`, among its `attrs`, as the lines that it changed.
    """
    if not run.cwd or Path(run.cwd).is_relative_to(workspace):  # else the agent knew it by a container's path
        run.cwd = str(workspace)
    ran = [call for call in run.calls if not call.refused_by and not call.is_poll]
    told = {
        (posixpath.normpath(posixpath.join(run.cwd, call.cwd or "", path)), action == "delete")
        for call in ran
        if call.ok is not False
        for path, action in call.files or ()
        if action in ("write", "modify", "delete")
    }
    able = [call for call in ran if call.kind == "shell"]
    able = able or [call for call in ran if call.kind in ("mcp", "other") and call.ok is not False]
    patched = set(sorted(changed, key=lambda path: changed[path] != "modify")[:_MAX_PATCHED_FILES])
    for path, action in changed.items():
        whole = mask(storable(posixpath.join(run.cwd, path)))
        if able and (whole, action == "delete") not in told:
            call = _maker(able, workspace / path)
            call.files = [*(call.files or ()), (whole, action)]
            if action != "delete" and path in patched and (lines := _changed_lines(start / path, workspace / path)):
                attrs = json.loads((call.columns or {}).get("attrs") or "{}")
                attrs["workspace_patch"] = f"{attrs.get('workspace_patch', '')}*** Update File: {whole}\n{lines}\n"
                call.columns = (call.columns or {}) | {"attrs": json.dumps(attrs)}


def _changed_lines(before: Path, after: Path) -> str:
    """The lines that went and came, each after its sign. It is empty unless both files are short texts."""
    try:
        old, new = (_lines(path) if path.exists() else [] for path in (before, after))
    except (OSError, ValueError):
        return ""
    return "\n".join(list(difflib.unified_diff(old, new, n=0, lineterm=""))[2:])


def _lines(path: Path) -> list[str]:
    if path.is_symlink() or not path.is_file() or path.stat().st_size > _MAX_PATCHED_BYTES:
        raise ValueError(path)
    return mask(path.read_bytes().decode()).splitlines()


def _maker(calls: list[Call], path: Path) -> Call:
    """The call that was running when the file last changed, else the last that names it, else the last."""
    with suppress(OSError):
        moment = path.lstat().st_ctime_ns
        running = [
            call
            for call in calls
            if call.start_ns and call.end_ns and call.start_ns - _CLOCK_SLACK_NS <= moment <= call.end_ns
        ]
        calls = running[:1] or calls
    return next((call for call in reversed(calls) if path.name in (call.input or "")), calls[-1])
