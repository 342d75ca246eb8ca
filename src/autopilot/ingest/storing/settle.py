"""Merges the parts that are new or affected, and writes the runs that come out different."""

from collections import defaultdict
from collections.abc import Callable, Iterator

from autopilot.ingest.labelling.facts import Facts
from autopilot.ingest.merging.merge import merge
from autopilot.ingest.merging.rivals import camps, has_rivals, suffixes
from autopilot.ingest.merging.rows import Rows, rows, run_row
from autopilot.ingest.model import Run
from autopilot.ingest.storing.index import Index, Part
from autopilot.ingest.storing.parts import unpack
from autopilot.ingest.storing.publish import publishing
from autopilot.ingest.storing.trials import enrol, renumber
from autopilot.ingest.values import digest, loads

# Bounds memory, and the size of a Parquet file: what must be written again when one run in it changes.
BATCH_BYTES = 24 << 20


def settle(index: Index, progress: Callable[[int], None] = lambda _: None) -> int:
    """Returns how many runs were written."""
    new: dict[str, Rows] = {}
    removed: set[str] = set()
    written: set[str] = set()
    size = done = 0
    with publishing(index) as publisher:
        # A run that waits for its trial's number stays pending, and is written in the second round.
        for _ in range(2):
            if publisher.has_uncommitted:  # its runs may come again
                publisher.add(new, removed)
                publisher.commit()
                new, removed, size = {}, set(), 0
            renumber(index)
            for family in _pending(index):
                if merged := _remerge(index, family):
                    changed, gone = merged
                    new |= changed
                    removed |= gone
                    size += sum(run.size for run in changed.values())
                    written.update(changed)
                    progress(done := done + len(family))
                if size > BATCH_BYTES:
                    publisher.add(new, removed)
                    new, removed, size = {}, set(), 0
        publisher.add(new, removed)
        publisher.commit()
    _purge(index)
    return len(written)


def _purge(index: Index) -> None:
    """Remove what was built from runs before they lost some text. The next build takes those runs in again."""
    rewritten = "select run from unpurged as old left join runs using (run) where runs.revision is not old.revision"
    if runs := index.column(rewritten):
        from autopilot.warehouse.purge import purge

        purge(index.plane, [(run.partition(":")[2], run.partition(":")[0]) for run in runs])
    index.db.execute("delete from unpurged")
    index.db.commit()


def owners(index: Index) -> dict[int, str]:
    """The run that each part will be in, once the index is settled."""
    found = dict(index.db.execute("select id, run from parts"))
    for family in _pending(index):
        found |= dict.fromkeys(part.id for part in family) | _merged(family)[1]
    return {part: run for part, run in found.items() if run}


def _pending(index: Index) -> Iterator[list[Part]]:
    seen: set[int] = set()
    # In order of time, so that a batch falls on few days and makes few files.
    for start in index.column("select id from parts where is_pending order by start_ns"):
        if start not in seen:
            family = index.family(start)
            seen.update(part.id for part in family)
            yield family


def _merged(family: list[Part]) -> tuple[list[Run], dict[int, str | None]]:
    """The runs, and the one that each part went into."""
    runs, run_of = _merged_as_one(family)
    facts = {part.id: loads(part.facts or "{}") for part in family if part.body}
    if not has_rivals(((run_of[part.id], part.slot), facts[part.id]) for part in family if part.body):
        return runs, run_of
    by_id = {part.id: part for part in family}
    named: dict[str, list[tuple[Run, Facts, list[int]]]] = defaultdict(list)
    bodies = ((part.id, unpack(part.body)) for part in family if part.body)
    for stated, ids in camps(facts, {id_: (run.history, len(run.calls)) for id_, run in bodies}):
        runs, owners = _merged_as_one([by_id[id_] for id_ in sorted(ids)])
        run_of |= dict.fromkeys(ids)
        for run in runs:
            name = f"{run.source}:{run.run_id}"
            named[name].append((run, stated, [id_ for id_ in ids if owners[id_] == name]))
    for same in named.values():
        endings = suffixes([stated for _, stated, _ in same]) if len(same) > 1 else [""]
        for (run, _, ids), ending in zip(same, endings, strict=True):
            run.run_id += ending
            run_of |= dict.fromkeys(ids, f"{run.source}:{run.run_id}")
    return [run for same in named.values() for run, _, _ in same], run_of


def _merged_as_one(family: list[Part]) -> tuple[list[Run], dict[int, str | None]]:
    live = [(part, unpack(part.body)) for part in family if part.body]
    newest = max(part.readers for part in family)
    for part, run in live:
        # A log that has moved was read twice. The newer reader's account stands alone, as it may be a correction.
        if part.readers < newest and any(
            other.readers > part.readers
            and (other.slot, again.history) == (part.slot, run.history)
            and len(again.calls) >= len(run.calls)
            and (again.end_ns or 0) >= (run.end_ns or 0)
            for other, again in live
        ):
            run.calls, run.usage, run.messages, run.is_last_resort = [], [], [], True
    runs, keys = merge([run for _, run in live])
    held = list(zip(keys, live, strict=True))
    heard = {(key, part.slot) for key, (part, run) in held if run.messages}
    silenced = {key for key, (part, run) in held if run.messages_left_out and (key, part.slot) not in heard}
    for run in runs:
        run.messages_left_out = (run.run_id, run.source) in silenced
    return runs, {part.id: key and f"{key[1]}:{key[0]}" for (part, _), key in zip(live, keys, strict=True)}


def _remerge(index: Index, family: list[Part]) -> tuple[dict[str, Rows], set[str]] | None:
    runs, run_of = _merged(family)
    facts: dict[str | None, Facts] = {}
    for part in family:
        if part.facts and part.body:
            facts.setdefault(run_of[part.id], {}).update(loads(part.facts))
    described, is_waiting = [], False
    for run in runs:
        name = f"{run.source}:{run.run_id}"
        row = run_row(run, facts.get(name, {}))
        cohort = digest([row.get(key) for key in ("experiment_id", "variant", "task_id")]) if row["task_id"] else None
        created_ns = run.trial.created_ns if run.trial else run.start_ns
        row["trial"] = enrol(index, name, cohort, created_ns or 0, row.get("trial"))
        is_waiting |= bool(cohort) and row["trial"] is None
        described.append((name, run, row))
    for old in {part.run for part in family if part.run} - {*run_of.values()}:
        enrol(index, old, None, 0, None)
    if is_waiting:
        return None
    for part in family:
        if not part.body:
            index.remove(part.id)
    index.db.executemany(
        "update parts set run = ?, is_pending = 0 where id = ?", [(run, part) for part, run in run_of.items()]
    )
    changed = {}
    for name, run, row in described:
        made = rows(run, row)
        if index.column("select revision from runs where run = ?", name) != [made.revision]:
            changed[name] = made
            index.db.execute(
                "replace into runs values (?, ?, ?, ?, ?)",
                (name, made.revision, run.log_format, made.calls, sum(map(len, made.tables.values()))),
            )
    before = {part.run for part in family if part.run}
    gone = {old for old in before if not index.column("select 1 from parts where run = ? limit 1", old)}
    for old in gone:
        index.unlist(old)
    heirs = {old: {new for part in family if part.run == old and (new := run_of.get(part.id))} for old in gone}
    if renamed := {old: names for old, names in heirs.items() if names}:
        from autopilot.plane.marks import move_marks

        move_marks(index.plane, renamed)
    return changed, gone
