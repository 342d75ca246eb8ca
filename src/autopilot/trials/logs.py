"""Makes one run of a trial's logs, and adds the changes that they do not show."""

import difflib
import json
import posixpath
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from io import BytesIO
from itertools import islice
from pathlib import Path

from msgspec.structs import replace

from autopilot.ingest.merging.merge import in_sequence, merge
from autopilot.ingest.model import Call, Run
from autopilot.ingest.reading.read import read_file
from autopilot.ingest.sealing.known import Known
from autopilot.ingest.sealing.seal import MAX_EDIT
from autopilot.ingest.storing.parts import unpack
from autopilot.preflight.checking.tool_names import strings_in

# An agent's log is not asked how the agent did.
_NOT_ITS_TO_SAY = ("reward", "excluded", "verify_passed")
_CLOCK_SLACK_NS = 20_000_000  # a file's time comes from a coarser clock than a log's
_MAX_PATCHES = 8 * MAX_EDIT  # of one trial


def read(paths: Sequence[Path], where: str, known: Known) -> tuple[Run, str | None]:
    """The sealed run, related to no other, and the cause if a log is missing or could not be read."""
    readings = [read_file(path, known) for path in paths]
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


def add_changes(run: Run, changed: Mapping[str, str], start: Path, workspace: Path, known: Known) -> None:
    """Add each change that no file tool explains to the `files` of the call that most likely made it.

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
    edits = [json.loads(call.stored_args or "{}") for call in ran if call.kind == "edit" or call.files]
    typed = {line.strip(" \t+-") for text in strings_in(edits) for line in text.splitlines()} - {""}
    patches: dict[int, list[str]] = defaultdict(list)
    room = _MAX_PATCHES
    for path in sorted(changed, key=lambda path: changed[path] != "modify") if able else ():
        action, whole = changed[path], known.mask(storable(posixpath.join(run.cwd, path)))
        lines = (
            [] if action == "delete" else _changed_lines(start / path, workspace / path, known) if room > 0 else None
        )
        if lines is None and action == "modify":
            run.lacks("clipped_edit", storable(known.mask(path)))
        if (whole, action == "delete") in told:  # a file tool explains it, unless a script added to that
            lines = [line for line in lines or () if line[0] == "+" and not _is_typed(line[1:], typed)]
            if not lines:
                continue
        call = _maker(able, workspace / path)
        if (whole, action) not in (call.files or ()):
            call.files = [*(call.files or ()), (whole, action)]
        if lines:
            patches[id(call)] += [f"*** Update File: {whole}", *lines]
            room -= sum(map(len, lines))
    for call in (call for call in able if id(call) in patches):
        attrs = json.loads((call.columns or {}).get("attrs") or "{}")
        attrs["workspace_patch"] = "\n".join(patches[id(call)]) + "\n"
        call.columns = (call.columns or {}) | {"attrs": json.dumps(attrs)}


def _is_typed(line: str, typed: set[str]) -> bool:
    """An edit may replace only a part of a line."""
    return (bare := line.strip(" \t+-")) in typed or not bare or any(part in bare for part in islice(typed, 2000))


def _changed_lines(before: Path, after: Path, known: Known) -> list[str] | None:
    """The lines that went and came, each after its sign. There are none unless both are texts, and None if too long."""
    texts = []
    try:
        for path in (before, after):
            if path.is_symlink() or (path.exists() and not path.is_file()):
                return []
            with path.open("rb") if path.exists() else BytesIO() as file:
                texts.append(file.read(MAX_EDIT + 1))
    except OSError:
        return []
    if any(b"\0" in text[:8000] for text in texts):
        return []
    if max(map(len, texts)) > MAX_EDIT:
        return None
    old, new = (known.mask(text.decode(errors="replace")).splitlines() for text in texts)
    return list(difflib.unified_diff(old, new, n=0, lineterm=""))[2:]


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
