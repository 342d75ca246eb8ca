"""Keeps messages out of a plane, for `--no-messages`."""

from pathlib import Path

from autopilot.ingest.storing.index import Index

_MARK = "_ingest/no-messages"  # an empty file


def keeps_messages(plane: Path) -> bool:
    return not (plane / _MARK).exists()


def hold(plane: Path, *, messages: bool) -> None:
    """Make a choice that lasts, for every later ingest, trial and session."""
    if messages:
        (plane / _MARK).unlink(missing_ok=True)
    else:
        (plane / _MARK).touch()


def without_messages(body: bytes) -> bytes:
    from autopilot.ingest.storing.parts import repack, unpack  # which an unchanged plane does not need

    run = unpack(body)
    if not run.messages:
        return body
    run.messages, run.messages_left_out = [], True
    return repack(run)


def silence(index: Index, parts: list[int]) -> None:
    """Take the messages from some parts and from all that are linked to them: a copy or a fork has the same prompts."""
    done: set[int] = set()
    for start in parts:
        for part in index.family(start) if start not in done else ():
            done.add(part.id)
            if part.body and (body := without_messages(part.body)) != part.body:
                index.db.execute("update bodies set body = ? where part = ?", (body, part.id))
                index.db.execute("update parts set is_pending = 1 where id = ?", (part.id,))
                # So that the messages come back if that log is named once the plane keeps them again.
                index.db.execute(
                    "update logs set stamp = stamp || '-' where log not in named "
                    "and log = (select log from parts where id = ?)",
                    (part.id,),
                )
            if index.column("select 1 from contents where run = ? and file like 'messages/%'", part.run):
                index.mark_unpurged(part.run)
