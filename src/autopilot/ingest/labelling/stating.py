"""Records what one ingest states. Every other fact stays as it was."""

import json
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import NamedTuple

from autopilot.ingest.labelling.facts import COLUMNS, Facts
from autopilot.ingest.merging.rivals import disagree
from autopilot.ingest.storing.index import Index
from autopilot.ingest.storing.parts import Packed, unpack


class Overwritten(NamedTuple):
    """A labelled part whose file now holds other steps, after the same beginning."""

    log: str
    part: Packed
    readers: int
    facts: str
    has_grown: bool


def overwritten(index: Index, log: str, parts: list[Packed]) -> list[Overwritten]:
    labelled = """select slot, links, start_ns, body, readers, facts from parts join bodies on part = id
        where log = ? and facts is not null and not is_provisional"""
    now, found = {part.slot: part for part in parts}, []
    for slot, links, start_ns, body, readers, facts in index.db.execute(labelled, (log,)).fetchall():
        if slot in now and (before := unpack(body).history) and before != (after := unpack(now[slot].body).history):
            part = Packed(slot, links, start_ns, False, body)
            found.append(Overwritten(log, part, readers, facts, after[: len(before)] == before))
    return found


def keep_other_attempts(index: Index, earlier: list[Overwritten], stated: Mapping[int, Facts]) -> None:
    """A file that is overwritten and then labelled differently holds another run, so the earlier one stays."""
    for old in earlier:
        (part,) = index.column("select id from parts where log = ? and slot = ?", old.log, old.part.slot)
        if disagree(json.loads(old.facts), stated.get(part, {}), COLUMNS.keys() - ["reward"] * old.has_grown):
            index.db.execute("update parts set facts = null where id = ?", (part,))
            index.add(f"{old.log}-{part}", [old.part], old.readers, json.loads(old.facts))


def state(index: Index, stated: Mapping[int, Facts], cleared: Collection[str], new: int) -> None:
    """Parts after the id `new` were read by this ingest."""
    for part, facts in (_relatives(index, stated, new) | dict(stated)).items():
        (before,) = index.column("select facts from parts where id = ?", part)
        now = {name: value for name, value in json.loads(before or "{}").items() if name not in cleared} | facts
        if (written := json.dumps(now, sort_keys=True) if now else None) != before:
            index.db.execute("update parts set facts = ?, is_pending = 1 where id = ?", (written, part))


def _relatives(index: Index, stated: Mapping[int, Facts], new: int) -> dict[int, Facts]:
    """The parts that were not named, and that must follow: a run's other logs, and its own from before it moved."""
    found: dict[int, Facts] = {}
    followed: set[str] = set()
    for part, facts in stated.items():
        run, slot = index.db.execute("select run, slot from parts where id = ?", (part,)).fetchone()
        if run and run not in followed:
            followed.add(run)
            slots = dict(index.db.execute("select id, slot from parts where run = ?", (run,)))
            named = {slots[other] for other in slots if other in stated}
            found |= {other: facts for other in slots if slots[other] not in named}
        for other in index.neighbours(part) if run or part > new else ():
            is_alike = other not in stated and index.column("select slot from parts where id = ?", other) == [slot]
            if is_alike and _has_moved(index, other, part):
                found[other] = facts
    return found


def _has_moved(index: Index, old: int, new: int) -> bool:
    bodies = index.column("select body from bodies where part in (?, ?) order by part = ?", old, new, new)
    if len(bodies) < 2:
        return False
    before, now = map(unpack, bodies)
    # Without a time, another attempt may have begun with the very same words.
    is_same = (
        before.start_ns and before.start_ns == now.start_ns and now.history[: len(before.history)] == before.history
    )
    return bool(is_same and before.origin and not Path(before.origin).exists())
