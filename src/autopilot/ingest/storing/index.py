"""What ingest remembers, in `<plane>/_ingest/index.sqlite`: the files it has read, their parts, and where runs lie."""

from __future__ import annotations

import hashlib
import json
import os
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from autopilot.errors import InputError
from autopilot.ingest.sealing import MASKING_VERSION
from autopilot.plane.lock import locked

if TYPE_CHECKING:
    from autopilot.ingest.storing.parts import Packed

VERSION = 4

# A `run` is written `<source>:<run_id>`; a `log` is the digest of a file's path.
_SCHEMA = """
create table logs (log text primary key, stamp text, sidecars text, status text, note text) without rowid;
create table parts (
    id integer primary key autoincrement, log text, slot text, links text, start_ns integer, is_provisional integer,
    run text, is_pending integer
);
create index parts_by_log on parts (log, slot);
create index parts_by_run on parts (run);
create index parts_pending on parts (start_ns) where is_pending;
create table bodies (part integer primary key, body blob);
create table links (link integer, part integer, primary key (link, part)) without rowid;
create table trials (run text primary key, cohort text, created_ns integer) without rowid;
create index trials_in_order on trials (cohort, created_ns, run);
create table runs (run text primary key, revision text, log_format text, calls integer, rows integer) without rowid;
create table files (file text primary key, stamp text) without rowid;
create table contents (run text, file text, rows integer, primary key (run, file)) without rowid;
create index contents_by_file on contents (file);
create table moves (step integer primary key, temporary text, file text);
"""
# `readers` is the version of those that made a part, and `facts` what a team says of its run, as JSON. A part
# `is_past` once its file holds something else. `unnumbered` and `unpurged` are work that an ingest has yet to do.
_TEAM_FACTS = """
alter table parts add column readers integer default 0;
alter table parts add column facts text;
alter table parts add column is_past integer default 0;
alter table trials add column stated integer;
alter table trials add column number integer;
update trials set number = (
    select count(*) from trials as other
    where other.cohort = trials.cohort and (other.created_ns, other.run) <= (trials.created_ns, trials.run)
);
create table unnumbered (cohort text primary key) without rowid;
create table unpurged (run text primary key) without rowid;
"""
# `masking` is the version of the rules that masked a part. `revision` is what a run had before it lost some text.
_MASKING = """
alter table parts add column masking integer default 0;
create index parts_by_masking on parts (masking);
alter table unpurged add column revision text;
"""
# What brings an index from each version to the next.
_MIGRATIONS = (_SCHEMA, "alter table logs add column unread text;", _TEAM_FACTS, _MASKING)


class Part(NamedTuple):
    id: int
    run: str | None
    slot: str
    readers: int
    facts: str | None
    body: bytes | None  # none once it is withdrawn


def log_key(path: str) -> str:
    return hashlib.sha256(os.fsencode(path)).hexdigest()[:24]


class Index:
    def __init__(self, plane: Path, db: sqlite3.Connection) -> None:
        self.plane, self.db = plane, db

    def column(self, sql: str, *values: Any) -> list[Any]:
        return [row[0] for row in self.db.execute(sql, values)]

    def add(self, log: str, parts: Iterable[Packed], readers: int, facts: Mapping[str, Any] = {}) -> None:
        """Take in what a file holds now. What it held before and holds no more stays: logs get overwritten."""
        inherited = json.dumps(facts, sort_keys=True) if facts else None
        for old, stated in self.db.execute(
            "select id, facts from parts where log = ? and is_provisional", (log,)
        ).fetchall():
            inherited = stated if log and stated else inherited
            self.withdraw(old)
        if log:
            self.db.execute("update parts set is_past = 1 where log = ?", (log,))
        for part in parts:
            run, kept = None, inherited
            same_slot = "select id, run, facts from parts where log = ? and slot = ?"
            if old := self.db.execute(same_slot, (log, part.slot)).fetchone():
                _, run, kept = old
                for other in self.neighbours(old[0]):
                    self.db.execute("update parts set is_pending = 1 where id = ?", (other,))
                self.remove(old[0])
            added = self.db.execute(
                "insert into parts values (null, ?, ?, ?, ?, ?, ?, 1, ?, ?, 0, ?)",
                (log, part.slot, part.links, part.start_ns, part.is_provisional, run, readers, kept, MASKING_VERSION),
            ).lastrowid
            self.db.execute("insert into bodies values (?, ?)", (added, part.body))
            self.db.execute("insert into links select value, ? from json_each(?)", (added, part.links))

    def current(self, log: str) -> list[int]:
        """The parts that a file held when it was last read."""
        return self.column("select id from parts where log = ? and not is_past", log)

    def bodies(self, log: str) -> Iterator[tuple[int, bytes]]:
        """The parts that a file has held, newest first."""
        return self.db.execute(
            "select id, body from parts join bodies on part = id where log = ? order by id desc", (log,)
        )

    def withdraw(self, part: int) -> None:
        """Have a part's run merged again without it."""
        self.db.execute("delete from bodies where part = ?", (part,))
        self.db.execute("update parts set is_pending = 1 where id = ?", (part,))

    def remove(self, part: int) -> None:
        self.db.execute(
            "delete from links where part = ?1 and link in "
            "(select value from json_each((select links from parts where id = ?1)))",
            (part,),
        )
        self.db.execute("delete from bodies where part = ?", (part,))
        self.db.execute("delete from parts where id = ?", (part,))

    def evict(self, run: str) -> None:
        """Lose all memory of a run, so that its logs are read afresh if they are named again."""
        self.db.execute("delete from logs where log in (select log from parts where run = ?)", (run,))
        for part in self.column("select id from parts where run = ?", run):
            self.remove(part)
        self.unlist(run)

    def mark_unpurged(self, run: str | None) -> None:
        """Once the run is written anew, what was built from it must go."""
        self.db.execute("insert or ignore into unpurged select run, revision from runs where run = ?", (run,))

    def unlist(self, run: str) -> None:
        self.db.execute("delete from runs where run = ?", (run,))
        self.db.execute("delete from trials where run = ?", (run,))

    def family(self, part: int) -> list[Part]:
        """A part and all that are linked to it, however indirectly, oldest first."""
        found, pending, followed = {part}, [part], set[int]()
        while pending:
            shared = self.db.execute(
                "select link from parts, json_each(parts.links) as own join links on link = own.value "
                "where parts.id = ?1 and part != ?1 group by link",
                (pending.pop(),),
            )
            for link in {link for (link,) in shared} - followed:
                followed.add(link)
                new = set(self.column("select part from links where link = ?", link)) - found
                found |= new
                pending += new
        fetch = "select id, run, slot, readers, facts, body from parts left join bodies on part = id where id = ?"
        return [Part(*self.db.execute(fetch, (id_,)).fetchone()) for id_ in sorted(found)]

    def neighbours(self, part: int) -> list[int]:
        return self.column(
            "select distinct part from parts, json_each(parts.links) as own join links on link = own.value "
            "where parts.id = ?1 and part != ?1",
            part,
        )


@contextmanager
def open_index(plane: Path) -> Iterator[Index]:
    """The index, for this process alone. Builds and queries go on meanwhile: they wait only for `publish`."""
    folder = plane / "_ingest"
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / "index.sqlite"
    try:
        with locked(folder), closing(sqlite3.connect(path)) as db:
            (version,) = db.execute("pragma user_version").fetchone()
            if version > VERSION:
                raise InputError(f"{path} was written by a newer Autopilot (format {version}). Upgrade Autopilot.")
            db.executescript("pragma secure_delete = on; pragma cache_size = -32000;")
            if version < VERSION:
                db.executescript(f"begin; {' '.join(_MIGRATIONS[version:])} pragma user_version = {VERSION}; commit;")
            yield Index(plane, db)
    except sqlite3.OperationalError as error:
        raise InputError(f"{path}: {error}. The plane is intact: fix that, and run the command again.") from error
    except sqlite3.DatabaseError as error:
        if type(error) is not sqlite3.DatabaseError:
            raise
        raise InputError(f"{path}: {error}. Delete the folder {folder}, and run the command again.") from error
