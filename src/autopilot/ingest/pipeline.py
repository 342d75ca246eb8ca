"""An ingest from start to end: find what changed, read it, merge it, write it."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from autopilot.errors import InputError
from autopilot.ingest.reading.stamps import matches, roots, stamp, walk
from autopilot.ingest.sealing import MASKING_VERSION
from autopilot.ingest.storing import silence
from autopilot.ingest.storing.index import Index, log_key, open_index
from autopilot.ingest.storing.publish import recover
from autopilot.ingest.summary import UNREAD, FileNote, Status, StoredRun, Summary
from autopilot.plane.location import locate
from autopilot.progress import Progress, quiet

if TYPE_CHECKING:
    from autopilot.ingest.labelling.facts import Facts
    from autopilot.ingest.labelling.stating import Overwritten
    from autopilot.ingest.model import Run
    from autopilot.ingest.reading.read import Reading
    from autopilot.ingest.storing.parts import Packed

# Raise it when a reader changes what it makes of a file, so that files read by an older release are read again.
READERS_VERSION = 8
_COMMIT_BYTES = 256 << 20
_TRACE_ENDINGS = (".jsonl", ".ndjson", ".traj", ".eval")

# Told what is being done, how much of it is done, and how much there is.
Where = str | os.PathLike[str]


class _Settings(NamedTuple):
    labels: Facts  # what the options say of every run
    has_messages: bool
    may_commit: bool  # not while a manifest or a layout may yet be refused


class _Changed(NamedTuple):
    path: str
    size: int
    stamp: str
    has_other_settings: bool  # it was last read by other readers, or with another choice on messages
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
    clear: Iterable[str] = (),
    messages: bool | None = None,
    progress: Progress = quiet,
) -> Summary:
    """Read the agent logs at or under some paths into a plane. Files that cannot be read are in the summary's notes.

    With no paths, it reads those that the manifest names. A manifest or layout that does not fit stores nothing.
    Only the facts that are stated change, and `clear` names any to remove. A choice of `messages` holds for the plane.
    """
    named = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    manifest = None if manifest is None else Path(manifest).expanduser()
    team = None
    if manifest or layout is not None or tags:
        from autopilot.ingest.labelling.team import TeamFacts

        team = TeamFacts(manifest, layout, tags or {})
    tops = roots(named or (team.logs() if team else []))
    labels, cleared = _options({"experiment": experiment, "variant": variant, "task": task}, clear)
    summary = Summary()
    with _opened(plane) as index:
        summary.keeps_messages = silence.keeps_messages(index.plane) if messages is None else messages
        settings = _Settings(labels, summary.keeps_messages, not team)
        index.db.execute("create temporary table named (log text primary key) without rowid")
        (newest,) = index.column("select coalesce(max(id), 0) from parts")
        logs, changed = _find_changed(index, tops, manifest, settings, summary)
        overwritten = _read(index, changed, settings, summary, progress) if changed else []
        _stand_in_for_unread(index, summary, is_trial=bool(labels or layout))
        current = "select id from named cross join parts using (log) where not is_past"
        facts = dict.fromkeys(index.column(current), labels) if labels or cleared else {}
        for part, stated in team.by_part(index, tops, logs).items() if team else ():
            facts[part] = labels | stated if part in facts else stated
        if facts or changed:
            from autopilot.ingest.labelling.stating import follow_moves, keep_other_attempts, state

            follow_moves(index, facts, newest)
            keep_other_attempts(index, overwritten, facts)
            summary.not_cleared = sorted(state(index, facts, cleared))
        if messages is not None:
            silence.hold(index.plane, messages=messages)
        if not summary.keeps_messages:
            silence.silence(index, index.column("select id from named cross join parts using (log)"))
        index.db.commit()
        summary.written = _settle(index, progress)
        stored = _stored(
            index,
            "select run from named cross join parts using (log) union all "
            "select run from parts where id in (select value from json_each(?))",
            json.dumps([*facts]),
        )
        summary.runs = [run for run in stored if not run.log_format.endswith(UNREAD)]
        summary.unread_runs = [run.run_id for run in stored if run.log_format.endswith(UNREAD)]
        summary.alike = _alike(index, logs)
        if messages is False:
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
    with _opened(plane) as index:
        (newest,) = index.column("select coalesce(max(id), 0) from parts")
        index.add("", _as_kept(parts, silence.keeps_messages(index.plane)), READERS_VERSION)
        return Summary(written=_settle(index, quiet), runs=_stored(index, f"select run from parts where id > {newest}"))


def relabel(plane: Where | None, facts: Mapping[str, Facts]) -> None:
    """State facts of stored runs, which are written `<source>:<run_id>`."""
    from autopilot.ingest.labelling.stating import state

    with _opened(plane) as index:
        of_run = "select id from parts where run = ?"
        stated = {part: own for run, own in facts.items() for part in index.column(of_run, run)}
        state(index, stated, ())
        _settle(index, quiet)


@contextmanager
def _opened(plane: Where | None) -> Iterator[Index]:
    with open_index(locate(plane)) as index:
        recover(index)
        if older := index.column("select id from parts where masking < ?", MASKING_VERSION):
            from autopilot.ingest.storing.upgrade import upgrade

            upgrade(index, older)
            _settle(index, quiet)
        yield index


def _options(given: Mapping[str, str | None], clear: Iterable[str]) -> tuple[Facts, set[str]]:
    if not any(given.values()) and not clear:
        return {}, set()
    from autopilot.ingest.labelling.facts import facts_of, key_of, name_of

    try:
        labels = facts_of({name: value for name, value in given.items() if value})
    except ValueError as error:
        raise InputError(f"--{error}.") from None
    names = (name for entry in ([clear] if isinstance(clear, str) else clear) for name in entry.split(","))
    return labels, {key_of(name_of(name)) for name in names}


def _as_kept(parts: list[Packed], keeps_messages: bool) -> list[Packed]:
    return parts if keeps_messages else [part._replace(body=silence.without_messages(part.body)) for part in parts]


def _stand_in_for_unread(index: Index, summary: Summary, *, is_trial: bool) -> None:
    """Without a run of its own, a trace that cannot be read would be missing from every count and every gate."""
    for note in summary.notes:
        # Among an experiment's trials, a log that holds nothing is one whose agent died at once.
        is_blank = note.reason in ("empty or binary", "not JSON") and note.path.lower().endswith(_TRACE_ENDINGS)
        if note.status == "failed" or (is_blank and is_trial):
            from autopilot.ingest.reading.read import unread_run

            index.db.execute("insert or ignore into named values (?)", (log := log_key(note.path),))
            index.add(log, [unread_run(Path(note.path), note.reason)], READERS_VERSION)


def _find_changed(
    index: Index, tops: list[Path], manifest: Path | None, given: _Settings, summary: Summary
) -> tuple[list[str], list[_Changed]]:
    """Every file, and those that must be read."""
    settings = log_key(json.dumps([READERS_VERSION, given.has_messages]))[:8]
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


def _read(
    index: Index, changed: list[_Changed], settings: _Settings, summary: Summary, progress: Progress
) -> list[Overwritten]:
    from autopilot.ingest.labelling.stating import overwritten
    from autopilot.ingest.reading.workers import read_all

    total = sum(file.size for file in changed)
    done = committed = 0
    earlier: list[Overwritten] = []
    readings = read_all([(file.path, file.size) for file in changed], _prepare_to_settle)
    for reading, file in zip(readings, changed, strict=True):
        log, facts = log_key(file.path), settings.labels
        if file.has_other_settings:
            _withdraw_misread(index, log, reading)
            if file.is_same:
                facts = _withdraw_renamed(index, log, reading) | facts
        summary.unread.update(reading.unread)
        if reading.status == "failed":  # which may pass, and so is tried again each time
            index.db.execute("delete from logs where log = ?", (log,))
        else:
            earlier += [] if file.is_same else overwritten(index, log, reading.parts)
            index.add(log, _as_kept(reading.parts, settings.has_messages), READERS_VERSION, facts)
            sidecars, unread = (json.dumps(held) if held else None for held in (reading.sidecars, reading.unread))
            index.db.execute(
                "replace into logs values (?, ?, ?, ?, ?, ?)",
                (log, file.stamp, sidecars, reading.status, reading.note, unread),
            )
        _note(summary, file.path, reading.status, reading.note)
        done += file.size
        progress("Reading", done, total)
        if settings.may_commit and not earlier and done - committed > _COMMIT_BYTES:
            index.db.commit()
            committed = done
    return earlier


def _prepare_to_settle() -> None:
    """These take a third of a second to import."""
    for module in ("autopilot.plane.files", "genai_prices.data_snapshot"):
        import_module(module)


def _withdraw_misread(index: Index, log: str, reading: Reading) -> None:
    """Readers of version 1 took some formats for others, and made empty runs of them that would pass any gate."""
    from autopilot.ingest.storing.parts import unpack

    for part, body in list(index.bodies(log)) if reading.is_disowned and not reading.parts else ():
        if not (run := unpack(body)).is_accounted and not run.calls:
            index.withdraw(part)


def _withdraw_renamed(index: Index, log: str, reading: Reading) -> Facts:
    """A newer reader may give an unchanged file's runs other ids. They replace those that it gave last.

    Returns the facts that those had in common, which pass to their successors.
    """
    newest_first = "select slot, id from parts where log = ? and not is_past order by id desc"
    before, now = dict(index.db.execute(newest_first, (log,))), {part.slot for part in reading.parts}
    # An index of format 2 does not say which parts are past, so no more go than have come.
    gone = [part for slot, part in before.items() if slot not in now][: len(now - before.keys())]
    if len(gone) == len(come := now - before.keys()) == 1:  # the successor takes its place, and so its marks
        index.db.execute("update parts set slot = ? where id = ?", (*come, *gone))
        return {}
    facts = [json.loads(index.column("select facts from parts where id = ?", part)[0] or "{}") for part in gone]
    for part in gone:
        index.withdraw(part)
    return {
        name: value for each in facts[:1] for name, value in each.items() if all(f.get(name) == value for f in facts)
    }


def _settle(index: Index, progress: Progress) -> int:
    (total,) = index.column("select count(*) from parts where is_pending")
    if not total and not index.column("select 1 from unpurged union all select 1 from unnumbered limit 1"):
        return 0
    from autopilot.ingest.storing.settle import settle

    return settle(index, lambda done: progress("Writing", min(done, total), total))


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
