"""Merges the parts that are new or affected, and writes the runs that come out different."""

from collections.abc import Callable

from autopilot.ingest.index import Index
from autopilot.ingest.merge import merge
from autopilot.ingest.parts import unpack
from autopilot.ingest.publish import publish
from autopilot.ingest.rows import Rows, rows

# Bounds memory, and the size of a Parquet file: what must be written again when one run in it changes.
BATCH_BYTES = 24 << 20


def settle(index: Index, progress: Callable[[int], None] = lambda _: None) -> int:
    """Returns how many runs were written."""
    new: dict[str, Rows] = {}
    removed: set[str] = set()
    size = written = 0
    # In order of time, so that a batch falls on few days and makes few files.
    for done, part in enumerate(index.column("select id from parts where is_pending order by start_ns"), 1):
        progress(done)
        if not index.column("select 1 from parts where id = ? and is_pending", part):
            continue
        changed, gone = _remerge(index, part)
        new |= changed
        removed |= gone
        size += sum(run.size for run in changed.values())
        written += len(changed)
        if size > BATCH_BYTES:
            publish(index, new, removed)
            new, removed, size = {}, set(), 0
    publish(index, new, removed)
    return written


def _remerge(index: Index, part: int) -> tuple[dict[str, Rows], set[str]]:
    family = index.family(part)
    live = {id_: unpack(body) for id_, _, body in family if body}
    runs, keys = merge(list(live.values()))
    for id_, _, body in family:
        if not body:
            index.remove(id_)
    index.db.executemany(
        "update parts set run = ?, is_pending = 0 where id = ?",
        [(key and f"{key[1]}:{key[0]}", id_) for id_, key in zip(live, keys, strict=True)],
    )
    changed = {}
    for run in runs:
        name = f"{run.source}:{run.run_id}"
        made = rows(run, index.trial_number(name) if run.trial else None)
        if index.column("select revision from runs where run = ?", name) != [made.revision]:
            changed[name] = made
            index.db.execute(
                "replace into runs values (?, ?, ?, ?, ?)",
                (name, made.revision, run.log_format, made.calls, sum(map(len, made.tables.values()))),
            )
    gone = {old for _, old, _ in family if old and not index.column("select 1 from parts where run = ? limit 1", old)}
    for old in gone:
        index.unlist(old)
    return changed, gone
