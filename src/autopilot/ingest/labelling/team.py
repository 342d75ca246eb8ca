"""Matches what one ingest was told with the runs that it found."""

import os
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

from autopilot.errors import InputError
from autopilot.ingest.labelling.facts import COLUMNS, TAG, Facts, facts_of, name_of
from autopilot.ingest.labelling.folders import FolderLayout
from autopilot.ingest.labelling.manifest import Entry, Manifest, read_manifest
from autopilot.ingest.storing.index import Index, log_key
from autopilot.ingest.storing.settle import owners

_LISTED = 10
_COPIES = (
    "Logs with one id, or with no id and the same content, are one run. "
    "If these are separate attempts, give each its own id, as `run_id` does beside a list of messages."
)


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
        run_of = owners(index) if self.layout else {}
        first: dict[str, tuple[str, Facts]] = {}
        for log, parts in held.items():
            own = self.tags
            if self.layout:
                path = Path(log)
                own = own | self.layout.facts(path, next(top for top in (path, *path.parents) if top in named))
                for run in sorted({run_of[part] for part in parts if part in run_of}):
                    other, known = first.setdefault(run, (log, own))
                    if name := next((name for name in COLUMNS if known.get(name) != own.get(name)), None):
                        raise InputError(
                            f"--layout: {other} and {log} hold the same run, and give it another {name} each. "
                            f"{_COPIES} Nothing was stored."
                        )
            facts |= dict.fromkeys(parts, own)
        if self.manifest:
            for part, stated in _matched(self.manifest, index, held):
                facts[part] = facts.get(part, self.tags) | stated
        return facts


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


def _matched(manifest: Manifest, index: Index, held: dict[str, list[int]]) -> Iterator[tuple[int, Facts]]:
    """Every part of each run that the manifest names, with all that its rows say of that run."""
    run_of = owners(index)
    by_id: dict[str, set[str]] = defaultdict(set)
    for run in run_of.values():
        by_id[run.partition(":")[2]].add(run)
    by_path: dict[str, list[int]] = {entry.path: [] for entry in manifest.entries if entry.path}
    for log, parts in held.items():
        for spelling in {Path(log), Path(log).resolve()}:
            for place in by_path.keys() & map(str, (spelling, *spelling.parents)):
                by_path[place] += parts
    stated: dict[str, Facts] = defaultdict(dict)
    firsts: dict[tuple[str, str], Entry] = {}
    problems = []
    for entry in manifest.entries:
        runs = by_id.get(entry.run_id or "", set())
        if entry.path:
            parts = by_path[entry.path] or index.current(log_key(entry.path))
            there = {run_of[part] for part in parts if part in run_of}
            runs = runs & there if entry.run_id else there
        if not runs:
            problems.append(f"line {entry.line}: {_why_unmatched(entry)}")
        for run in sorted(runs):
            for name, value in entry.facts.items():
                first = firsts.setdefault((run, name), entry)
                if stated[run].setdefault(name, value) != value:
                    are_files = all(row.path and Path(row.path).is_file() for row in (first, entry))
                    remedy = _COPIES if are_files and first.path != entry.path else "Keep one of them."
                    problems.append(
                        f"line {entry.line}: line {first.line} gives the run {run.partition(':')[2]} "
                        f"another {name.removeprefix(TAG)}. {remedy}"
                    )
    if problems:
        listed = [f"{manifest.path}, {problem}" for problem in problems[:_LISTED]]
        more = [f"And {len(problems) - _LISTED:,} more."] * (len(problems) > _LISTED)
        raise InputError("\n".join([*listed, *more, "Nothing was stored."]))
    return ((part, stated[run]) for part, run in run_of.items() if run in stated)


def _why_unmatched(entry: Entry) -> str:
    if not entry.path:
        return f"no ingested run has the id {entry.run_id!r}."
    if not os.path.lexists(entry.path):
        return f"there is no {entry.path}. A path starts from the manifest's folder."
    which = f"run with the id {entry.run_id!r}" if entry.run_id else "run"
    return f"no {which} was read from {entry.path}. Check that it is a trace, and lies in a path that you named."
