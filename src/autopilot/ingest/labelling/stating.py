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


def follow_moves(index: Index, stated: Mapping[int, Facts], new: int) -> None:
    """A log that has moved takes its facts along. Parts after the id `new` were read by this ingest."""
    earlier = """select distinct now.id, old.id, old.log, old.facts from parts as now, json_each(now.links) as own
        cross join links on link = own.value cross join parts as old on old.id = links.part
        where now.id > ?1 and old.id <= ?1 and old.slot = now.slot and old.facts is not null"""
    for part, old, log, facts in index.db.execute(earlier, (new,)).fetchall():
        if _has_moved(index, old, part, is_relabelled=disagree(json.loads(facts), stated.get(part, {}))):
            (own,) = index.column("select facts from parts where id = ?", part)
            together = json.dumps(json.loads(facts) | json.loads(own or "{}"), sort_keys=True)
            index.db.execute("update parts set facts = ? where id = ?", (together, part))
            index.db.execute("delete from logs where log = ?", (log,))
            index.withdraw(old)


def _has_moved(index: Index, old: int, new: int, *, is_relabelled: bool) -> bool:
    bodies = index.column("select body from bodies where part in (?, ?) order by part", old, new)
    if len(bodies) < 2:
        return False
    before, now = map(unpack, bodies)
    if not before.origin or Path(before.origin).exists() or before.start_ns != now.start_ns:
        return False
    then, since = ({(call.id, call.args_digest) for call in run.calls} for run in (before, now))
    if is_relabelled:  # it may be another attempt that began alike, or with no time to tell by, one that is all alike
        return bool(before.start_ns) and (then, before.history, before.end_ns) == (since, now.history, now.end_ns)
    has_grown = then <= since and now.history[: len(before.history)] == before.history
    return has_grown and len(now.messages) >= len(before.messages)


def state(index: Index, stated: Mapping[int, Facts], cleared: Collection[str]) -> set[str]:
    """Returns the names in `cleared` that no part had."""
    unknown = set(cleared)
    for part, facts in (_relatives(index, stated) | dict(stated)).items():
        (stored,) = index.column("select facts from parts where id = ?", part)
        before = json.loads(stored or "{}")
        unknown -= before.keys()
        if (now := {name: value for name, value in before.items() if name not in cleared} | facts) != before:
            written = json.dumps(now, sort_keys=True) if now else None
            index.db.execute("update parts set facts = ?, is_pending = 1 where id = ?", (written, part))
    return unknown


def _relatives(index: Index, stated: Mapping[int, Facts]) -> dict[int, Facts]:
    """A run's other logs take what is stated. Its copies take nothing, as they may be other runs."""
    found: dict[int, Facts] = {}
    followed: set[str | None] = {None}
    for part, facts in stated.items():
        (run,) = index.column("select run from parts where id = ?", part)
        if run not in followed:
            followed.add(run)
            slots = dict(index.db.execute("select id, slot from parts where run = ?", (run,)))
            named = {slots[other] for other in slots if other in stated}
            found |= {other: {} if slots[other] in named else facts for other in slots}
    return found
