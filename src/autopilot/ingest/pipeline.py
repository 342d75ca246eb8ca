"""An ingest from start to end: find what changed, read it, merge it, write it."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Iterable, Mapping
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from autopilot.ingest.reading.stamps import matches, roots, stamp, walk
from autopilot.ingest.storing.index import Index, log_key, open_index
from autopilot.ingest.storing.publish import recover
from autopilot.ingest.summary import FileNote, Status, StoredRun, Summary
from autopilot.plane.location import locate

if TYPE_CHECKING:
    from autopilot.ingest.labelling.facts import Facts
    from autopilot.ingest.model import Run
    from autopilot.ingest.reading.read import Reading
    from autopilot.ingest.storing.parts import Packed

# Raise it when a reader changes what it makes of a file, so that files read by an older release are read again.
READERS_VERSION = 5
_LABELS = {"experiment_id": "experiment", "variant": "variant", "task_id": "task"}
_COMMIT_BYTES = 256 << 20

# Told what is being done, how much of it is done, and how much there is.
Progress = Callable[[str, int, int], None]
Where = str | os.PathLike[str]


class _Settings(NamedTuple):
    labels: dict[str, str]
    has_messages: bool
    may_commit: bool  # not while a manifest or a layout may yet be refused


class _Changed(NamedTuple):
    path: str
    size: int
    stamp: str
    has_other_settings: bool  # it was last read with other labels, or by other readers
    is_same: bool  # its content is as it was then


def ingest(
    paths: Where | Iterable[Where],
    plane: Where | None,
    *,
    experiment: str | None = None,
    variant: str | None = None,
    task: str | None = None,
    manifest: Where | None = None,
    layout: str | None = None,
    tags: Mapping[str, str] | None = None,
    messages: bool = True,
    progress: Progress | None = None,
) -> Summary:
    """Read the agent logs at or under some paths into a plane. Files that cannot be read are in the summary's notes.

    With no paths, it reads those that the manifest names. A manifest or layout that does not fit stores nothing.
    """
    named = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    manifest = None if manifest is None else Path(manifest).expanduser()
    team = None
    if manifest or layout is not None or tags:
        from autopilot.ingest.labelling.team import TeamFacts

        team = TeamFacts(manifest, layout, tags or {})
    tops = roots(named or (team.logs() if team else []))
    given = {"experiment_id": experiment, "variant": variant, "task_id": task}
    settings = _Settings({column: value for column, value in given.items() if value}, messages, not team)
    summary = Summary()
    with open_index(locate(plane)) as index:
        recover(index)
        index.db.execute("create temporary table named (log text primary key) without rowid")
        logs, changed = _find_changed(index, tops, manifest, settings, summary)
        if changed:
            _read(index, changed, settings, summary, progress or _quiet)
        facts = team.by_part(index, tops, logs) if team else {}
        _relabel(index, facts, summary)
        if not messages:
            from autopilot.ingest.storing.silence import silence

            silence(index, index.column("select id from named cross join parts using (log)"))
        index.db.commit()
        summary.written = _settle(index, progress or _quiet)
        summary.runs = _stored(
            index,
            "select run from named cross join parts using (log) union all "
            "select run from parts where id in (select value from json_each(?))",
            json.dumps([*facts]),
        )
        summary.alike = _alike(index, logs)
        if not messages:
            talking = "select count(distinct run) from contents where file like 'messages/%'"
            (summary.with_messages,) = index.column(talking)
    summary.notes.sort()
    return summary


def store(runs: Iterable[Run], plane: Where | None) -> Summary:
    """Put ready-made runs in a plane, masked and clipped. A run stored again replaces the one with its id."""
    from copy import deepcopy

    from autopilot.ingest.sealing.seal import seal
    from autopilot.ingest.storing.parts import pack

    return store_parts([pack(seal(deepcopy(run))) for run in runs], plane)


def store_parts(parts: list[Packed], plane: Where | None) -> Summary:
    with open_index(locate(plane)) as index:
        recover(index)
        (newest,) = index.column("select coalesce(max(id), 0) from parts")
        index.add("", parts, READERS_VERSION)
        return Summary(
            written=_settle(index, _quiet), runs=_stored(index, f"select run from parts where id > {newest}")
        )


def _find_changed(
    index: Index, tops: list[Path], manifest: Path | None, given: _Settings, summary: Summary
) -> tuple[list[str], list[_Changed]]:
    """Every file, and those that must be read."""
    settings = log_key(json.dumps([READERS_VERSION, given.labels, given.has_messages]))[:8]
    left_out = manifest and str(manifest.resolve())
    matches.cache_clear()
    logs, changed = [], []
    for path, found in walk(tops, index.plane):
        if isinstance(found, OSError):
            _note(summary, path, "failed", found.strerror or str(found))
            continue
        if path == left_out:
            _note(summary, path, "companion", "")
            continue
        logs.append(path)
        log, now = log_key(path), f"{stamp(found)}:{settings}"
        index.db.execute("insert or ignore into named values (?)", (log,))
        known = index.db.execute("select stamp, sidecars, status, note, unread from logs where log = ?", (log,))
        before, sidecars, status, note, unread = known.fetchone() or (settings, None, None, "", None)
        if (
            status
            and before == now
            and (not sidecars or all(matches(pattern)[1] == was for pattern, was in json.loads(sidecars).items()))
        ):
            _note(summary, path, status, str(note))
            if unread:
                summary.unread.update(json.loads(unread))
            summary.unchanged += status in ("read", "cut", "damaged")
        else:
            is_same = before.startswith(f"{found.st_size}:{found.st_mtime_ns}:")
            changed.append(_Changed(path, found.st_size, now, not before.endswith(settings), is_same))
    return logs, changed


def _read(index: Index, changed: list[_Changed], settings: _Settings, summary: Summary, progress: Progress) -> None:
    from autopilot.ingest.reading.workers import read_all
    from autopilot.ingest.storing.silence import without_messages

    labels = settings.labels
    total = sum(file.size for file in changed)
    done = committed = 0
    readings = read_all([(file.path, file.size) for file in changed], labels, _prepare_to_settle)
    for reading, file in zip(readings, changed, strict=True):
        log = log_key(file.path)
        if file.has_other_settings:
            _review(index, log, reading, labels, summary)
            if file.is_same:
                _withdraw_renamed(index, log, reading)
        summary.unread.update(reading.unread)
        if reading.status != "failed":  # which may pass, and so is tried again each time
            parts = reading.parts
            if not settings.has_messages:
                parts = [part._replace(body=without_messages(part.body)) for part in parts]
            index.add(log, parts, READERS_VERSION)
            sidecars, unread = (json.dumps(held) if held else None for held in (reading.sidecars, reading.unread))
            index.db.execute(
                "replace into logs values (?, ?, ?, ?, ?, ?)",
                (log, file.stamp, sidecars, reading.status, reading.note, unread),
            )
        _note(summary, file.path, reading.status, reading.note)
        done += file.size
        progress("Reading", done, total)
        if settings.may_commit and done - committed > _COMMIT_BYTES:
            index.db.commit()
            committed = done


def _prepare_to_settle() -> None:
    """These take a third of a second to import."""
    for module in ("autopilot.plane.files", "genai_prices.data_snapshot"):
        import_module(module)


def _review(index: Index, log: str, reading: Reading, labels: dict[str, str], summary: Summary) -> None:
    """Look at what a file gave before, now that it has been read in another way."""
    from autopilot.ingest.storing.parts import unpack

    if reading.parts:
        if newest := next(index.bodies(log), None):
            summary.cleared.update(_LABELS[column] for column in unpack(newest[1]).labels.keys() - labels.keys())
    elif reading.is_disowned:
        # Readers of version 1 took some formats for others, and made empty runs of them that would pass any gate.
        for part, body in list(index.bodies(log)):
            if not (run := unpack(body)).is_accounted and not run.calls:
                index.withdraw(part)


def _withdraw_renamed(index: Index, log: str, reading: Reading) -> None:
    """A newer reader may give an unchanged file's runs other ids. They replace those that it gave last."""
    newest_first = "select slot, id from parts where log = ? and not is_past order by id desc"
    before, now = dict(index.db.execute(newest_first, (log,))), {part.slot for part in reading.parts}
    # An index of format 2 does not say which parts are past, so no more go than have come.
    for part in [part for slot, part in before.items() if slot not in now][: len(now - before.keys())]:
        index.withdraw(part)


def _relabel(index: Index, facts: dict[int, Facts], summary: Summary) -> None:
    """Give each part its facts. A named log that has none this time loses those it had."""
    labelled = "select id from named cross join parts using (log) where facts is not null and not is_past"
    lost = set()
    for part in {*facts, *index.column(labelled)}:
        run, before = index.db.execute("select run, facts from parts where id = ?", (part,)).fetchone()
        now = json.dumps(facts[part], sort_keys=True) if facts.get(part) else None
        if now != before:
            index.db.execute("update parts set facts = ?, is_pending = 1 where id = ?", (now, part))
            if before and json.loads(before).keys() - facts.get(part, {}).keys():
                lost.add(run)
    summary.unlabelled = len(lost)


def _settle(index: Index, progress: Progress) -> int:
    (total,) = index.column("select count(*) from parts where is_pending")
    if not total and not index.column("select 1 from unpurged union all select 1 from unnumbered limit 1"):
        return 0
    from autopilot.ingest.storing.settle import settle
    from autopilot.ingest.storing.silence import purge_silenced

    written = settle(index, lambda done: progress("Writing", min(done, total), total))
    purge_silenced(index)
    return written


def _stored(index: Index, runs: str, *values: str) -> list[StoredRun]:
    found = index.db.execute(f"select run, log_format, calls from runs where run in ({runs}) order by run", values)
    return [StoredRun(run.partition(":")[2], run.partition(":")[0], kind, calls) for run, kind, calls in found]


def _alike(index: Index, logs: list[str]) -> list[list[str]]:
    """A list of messages has no id of its own, so a copy and another trial with the same words look the same."""
    shared = index.column(
        "select group_concat(distinct log) from runs cross join parts using (run) "
        "where log_format in ('chat', 'tau-bench') and not is_past and log in named "
        "group by run having count(distinct log) > 1"
    )
    paths = {log_key(path): path for path in logs} if shared else {}
    return sorted(map(list, {tuple(sorted(paths[log] for log in group.split(","))) for group in shared}))


def _note(summary: Summary, path: str, status: Status, reason: str) -> None:
    summary.files[status] += 1
    if reason:
        summary.notes.append(FileNote(path, status, reason))


def _quiet(_doing: str, _done: int, _total: int) -> None:
    pass
