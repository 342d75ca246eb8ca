"""Matches what one ingest was told with the runs that it found."""

import os
import re
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from autopilot.errors import InputError
from autopilot.ingest.labelling.facts import COLUMNS, TAG, Facts, facts_of, name_of
from autopilot.ingest.labelling.folders import FolderLayout
from autopilot.ingest.labelling.manifest import Entry, Manifest, read_manifest
from autopilot.ingest.merging.rivals import disagree, has_rivals
from autopilot.ingest.storing.index import Index, log_key
from autopilot.ingest.storing.settle import owners

_LISTED = 10
_ONE_RUN = "They are parts of one run, such as its transcript, its stream or a subagent's log."


class TeamFacts:
    """Where they disagree, a manifest's row comes before the layout, and the layout before a tag."""

    def __init__(self, manifest: Path | None, layout: str | None, tags: Mapping[str, str]) -> None:
        self.manifest = read_manifest(manifest) if manifest else None
        self.layout = None if layout is None else FolderLayout(layout)
        self.tags = _tags(tags)

    def logs(self) -> list[str]:
        """Those that the manifest names, and that are still there."""
        entries = self.manifest.entries if self.manifest else []
        return [entry.path for entry in entries if entry.path and os.path.lexists(entry.path)]

    def by_part(self, index: Index, tops: list[Path], logs: list[str]) -> dict[int, Facts]:
        """The facts of each part that has any. Raises InputError if a log or a row does not fit."""
        facts: dict[int, Facts] = {}
        held = {log: parts for log in logs if (parts := index.current(log_key(log)))}
        named = set(tops)
        run_of = owners(index) if self.layout or self.manifest else {}
        for log, parts in held.items():
            own, path = self.tags, Path(log)
            if self.layout:
                own = own | self.layout.facts(path, next(top for top in (path, *path.parents) if top in named))
            facts |= dict.fromkeys(parts, own)
        if self.manifest:
            for part, stated in _matched(self.manifest, index, held, run_of).items():
                facts[part] = facts.get(part, self.tags) | stated
        _refuse_torn_runs(index, facts, run_of, {part: log for log, parts in held.items() for part in parts})
        return facts


def _refuse_torn_runs(index: Index, facts: dict[int, Facts], run_of: dict[int, str], logs: dict[int, str]) -> None:
    """Copies that are labelled differently become different runs. The parts of one run cannot."""
    members = defaultdict(list)
    for part in sorted(facts.keys() & run_of.keys() & logs.keys()):
        members[run_of[part]].append(part)
    for first, *others in (parts for parts in members.values() if len(parts) > 1):
        slots = {part: index.column("select slot from parts where id = ?", part)[0] for part in (first, *others)}
        for part in () if has_rivals((slot, facts[part]) for part, slot in slots.items()) else others:
            if name := next((name for name in COLUMNS if disagree(facts[first], facts[part], [name])), None):
                raise InputError(
                    f"{logs[first]} and {logs[part]} are given another {name} each. {_ONE_RUN} Nothing was stored."
                )


def _tags(tags: Mapping[str, str]) -> Facts:
    named = {name_of(key): str(value) for key, value in tags.items()}
    for name, value in named.items():
        if name in COLUMNS:
            option = "--manifest or --layout" if name in ("trial", "reward") else f"--{name}"
            raise InputError(f"--tag {name}: that is a column of its own. Give it with {option}.")
        if not name or not value.strip() or len(named) < len(tags):
            raise InputError("--tag: write each tag as KEY=VALUE, and each key once.")
    try:
        return facts_of(named)
    except ValueError as error:
        raise InputError(f"--tag: {error}.") from error


def _matched(manifest: Manifest, index: Index, held: dict[str, list[int]], run_of: dict[int, str]) -> dict[int, Facts]:
    """Each part that the manifest names, with all that its rows say of it."""
    ids = {part: run.partition(":")[2] for part, run in run_of.items()}
    by_id: dict[str, list[int]] = defaultdict(list)
    for part, run_id in ids.items():
        by_id[run_id].append(part)
    by_path: dict[str, list[int]] = {entry.path: [] for entry in manifest.entries if entry.path}
    for log, parts in held.items():
        for spelling in {Path(log), Path(log).resolve()}:
            for place in by_path.keys() & map(str, (spelling, *spelling.parents)):
                by_path[place] += parts
    stated: dict[int, Facts] = defaultdict(dict)
    firsts: dict[tuple[int, str], Entry] = {}
    problems: dict[str, None] = {}
    for entry in manifest.entries:
        parts = by_id.get(entry.run_id or "", [])
        if entry.path:
            # An id gains a suffix when another file has a run of that id too.
            wanted = re.escape(entry.run_id) + "(-[0-9a-f]{8})*" if entry.run_id else "(?s).*"
            there = by_path[entry.path] or index.current(log_key(entry.path))
            there = [part for part in there if part in ids]
            parts = [part for part in there if ids[part] == entry.run_id]
            parts = parts or [part for part in there if re.fullmatch(wanted, ids[part])]
        if not parts:
            problems[f"line {entry.line}: {_why_unmatched(entry)}"] = None
        for part in parts:
            for name, value in entry.facts.items():
                first = firsts.setdefault((part, name), entry)
                if stated[part].setdefault(name, value) != value:
                    clash = f"line {first.line} gives the run {ids[part]} another {name.removeprefix(TAG)}"
                    problems[f"line {entry.line}: {clash}. Keep one of them."] = None
    if problems:
        listed = [f"{manifest.path}, {problem}" for problem in list(problems)[:_LISTED]]
        more = [f"And {len(problems) - _LISTED:,} more."] * (len(problems) > _LISTED)
        raise InputError("\n".join([*listed, *more, "Nothing was stored."]))
    return stated


def _why_unmatched(entry: Entry) -> str:
    if not entry.path:
        return f"no ingested run has the id {entry.run_id!r}."
    if not os.path.lexists(entry.path):
        return f"there is no {entry.path}. A path starts from the manifest's folder."
    which = f"run with the id {entry.run_id!r}" if entry.run_id else "run"
    return f"no {which} was read from {entry.path}. Check that it is a trace, and lies in a path that you named."
