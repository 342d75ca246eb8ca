"""What ingest remembers, in `<plane>/_ingest/index.sqlite`: the files it has read, their parts, and where runs lie."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from autopilot.errors import InputError
from autopilot.plane.lock import locked

if TYPE_CHECKING:
    from autopilot.ingest.parts import Packed

VERSION = 1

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


class Index:
    def __init__(self, plane: Path, db: sqlite3.Connection) -> None:
        self.plane, self.db = plane, db

    def column(self, sql: str, *values: Any) -> list[Any]:
        return [row[0] for row in self.db.execute(sql, values)]

    def add(self, log: str, parts: Iterable[Packed]) -> None:
        """Take in what a file holds now. What it held before and holds no more stays: logs get overwritten."""
        for old in self.column("select id from parts where log = ? and is_provisional", log):
            self.db.execute("delete from bodies where part = ?", (old,))
            self.db.execute("update parts set is_pending = 1 where id = ?", (old,))
        for part in parts:
            run = None
            same_slot = "select id, run from parts where log = ? and slot = ?"
            if old := self.db.execute(same_slot, (log, part.slot)).fetchone():
                run = old[1]
                for other in self._neighbours(old[0]):
                    self.db.execute("update parts set is_pending = 1 where id = ?", (other,))
                self.remove(old[0])
            added = self.db.execute(
                "insert into parts values (null, ?, ?, ?, ?, ?, ?, 1)",
                (log, part.slot, part.links, part.start_ns, part.is_provisional, run),
            ).lastrowid
            self.db.execute("insert into bodies values (?, ?)", (added, part.body))
            self.db.execute("insert into links select value, ? from json_each(?)", (added, part.links))
            if part.trial:
                self._enrol(f"local:{part.trial[0]}", *part.trial[1:])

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

    def unlist(self, run: str) -> None:
        self.db.execute("delete from runs where run = ?", (run,))
        self.db.execute("delete from trials where run = ?", (run,))

    def family(self, part: int) -> list[tuple[int, str | None, bytes | None]]:
        """A part and all that are linked to it, however indirectly: each one's id, run and body, oldest first."""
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
        fetch = "select id, run, body from parts left join bodies on part = id where id = ?"
        return [self.db.execute(fetch, (id_,)).fetchone() for id_ in sorted(found)]

    def trial_number(self, run: str) -> int:
        (number,) = self.column(
            "select count(*) from trials as own join trials as other using (cohort) "
            "where own.run = ? and (other.created_ns, other.run) <= (own.created_ns, own.run)",
            run,
        )
        return int(number)

    def _neighbours(self, part: int) -> list[int]:
        return self.column(
            "select distinct part from parts, json_each(parts.links) as own join links on link = own.value "
            "where parts.id = ?1 and part != ?1",
            part,
        )

    def _enrol(self, run: str, cohort: str, created_ns: int) -> None:
        """Add a trial to those that are numbered together, and have the others numbered again."""
        before = self.db.execute("select cohort, created_ns from trials where run = ?", (run,)).fetchone()
        if before != (cohort, created_ns):
            self.db.execute("replace into trials values (?, ?, ?)", (run, cohort, created_ns))
            self.db.execute(
                "update parts set is_pending = 1 "
                "where not is_pending and run in (select run from trials where cohort in (?, ?))",
                (cohort, before and before[0]),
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
            if version == 0:
                db.executescript(f"begin; {_SCHEMA} pragma user_version = {VERSION}; commit;")
            yield Index(plane, db)
    except sqlite3.OperationalError as error:
        raise InputError(f"{path}: {error}. The plane is intact: fix that, and run the command again.") from error
    except sqlite3.DatabaseError as error:
        if type(error) is not sqlite3.DatabaseError:
            raise
        raise InputError(f"{path}: {error}. Delete the folder {folder}, and run the command again.") from error
