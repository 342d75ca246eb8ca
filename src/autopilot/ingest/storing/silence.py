"""Keeps messages out of a plane, for `--no-messages`."""

from autopilot.ingest.storing.index import Index
from autopilot.ingest.storing.parts import repack, unpack


def without_messages(body: bytes) -> bytes:
    run = unpack(body)
    if not run.messages:
        return body
    run.messages = []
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
                # So that the messages come back if that log is named without the option.
                index.db.execute(
                    "update logs set stamp = stamp || '-' where log not in named "
                    "and log = (select log from parts where id = ?)",
                    (part.id,),
                )
            index.db.execute(
                "insert or ignore into unpurged select run from contents where run = ? and file like 'messages/%'",
                (part.run,),
            )


def purge_silenced(index: Index) -> None:
    """Remove what was built from runs while they had messages. The next build takes those runs in again."""
    if runs := index.column("select run from unpurged"):
        from autopilot.warehouse.purge import purge

        purge(index.plane, [(run.partition(":")[2], run.partition(":")[0]) for run in runs])
        index.db.execute("delete from unpurged")
        index.db.commit()
