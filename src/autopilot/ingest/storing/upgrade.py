"""Brings the parts that an earlier release stored up to this one, whether or not their logs are still there."""

import json

from autopilot.ingest.labelling.facts import COLUMNS
from autopilot.ingest.model import Run
from autopilot.ingest.sealing import MASKING_VERSION
from autopilot.ingest.sealing.arguments import masked
from autopilot.ingest.sealing.seal import masked_again
from autopilot.ingest.storing import silence
from autopilot.ingest.storing.index import Index, log_key
from autopilot.ingest.storing.parts import repack, unpack

_READERS_OF_FORMAT_3 = 5


def upgrade(index: Index, parts: list[int]) -> None:
    stored = """select body, facts, run, log, case when masking = 0 then stamp end
        from parts left join bodies on part = id left join logs using (log) where id = ?"""
    for part in parts:
        body, facts, name, log, stamp = index.db.execute(stored, (part,)).fetchone()
        if not body:
            continue
        run, stated = unpack(body), json.loads(facts or "{}")
        was_silenced = not run.messages and _was_silenced(run, stamp or "")
        before = repack(run)
        is_leaky = repack(masked_again(run)) != before or masked(stated) != stated
        stated = masked(stated)
        if log:  # up to format 3, the options of an ingest were kept in the part itself
            stated = {name: run.labels[column] for name, column in COLUMNS.items() if column in run.labels} | stated
            run.labels = {}
        if was_silenced:
            run.messages_left_out = True
            silence.hold(index.plane, messages=False)
        if is_leaky:
            index.mark_unpurged(name)
        index.db.execute("update bodies set body = ? where part = ?", (repack(run), part))
        index.db.execute(
            "update parts set facts = ?, is_pending = is_pending or ? where id = ?",
            (
                json.dumps(stated, sort_keys=True) if stated else None,
                is_leaky or was_silenced or bool(stated and index.neighbours(part)),  # which may be another run
                part,
            ),
        )
    index.db.create_function("masked", 1, masked)
    index.db.execute("update logs set note = masked(note) where note <> ''")
    index.db.execute("update parts set masking = ?1 where masking < ?1", (MASKING_VERSION,))
    index.db.commit()


def _was_silenced(run: Run, stamp: str) -> bool:
    """Format 3 kept `--no-messages` only as a digest of the options at the end of a log's stamp."""
    labels = {column: run.labels[column] for column in COLUMNS.values() if column in run.labels}
    return stamp.endswith(("-", log_key(json.dumps([_READERS_OF_FORMAT_3, labels, False]))[:8]))
