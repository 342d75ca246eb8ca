"""The gateway's SQLite file: sessions, their calls, each attempt's artifacts, and the ledger."""

import json
import sqlite3
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from autopilot.errors import InputError
from autopilot.ingest.sealing import MASKING_VERSION
from autopilot.ingest.sealing.arguments import masked
from autopilot.ingest.sealing.known import Known
from autopilot.preflight.loading.documents import digest

FORMAT_VERSION = 2
_TABLES = """
    create table sessions (
        number integer primary key, id text unique not null, agent text not null, fingerprint text not null,
        definition text not null, caller text not null, input text not null, case_id text, case_digest text,
        attempt text not null, run integer not null, scripted text, launched_at real not null, started_at real,
        finished_at real, status text, final_text text, fault text, tokens integer, paths text not null,
        exported integer not null
    );
    create index sessions_of_a_case on sessions (agent, fingerprint, case_id);
    create index sessions_of_an_attempt on sessions (attempt);
    create index sessions_to_export on sessions (number) where not exported;
    create table calls (
        session text not null, tool text not null, args text not null, ok integer not null, rule text,
        output text not null, at real not null
    );
    create index calls_of_a_session on calls (session);
    create table artifacts (attempt text, name text, content text not null, primary key (attempt, name));
    create table ledger (
        agent text not null, fingerprint text not null, cases_digest text not null, verdict text not null,
        scored_by text not null, scored_at real not null
    );
    create index ledger_of_a_definition on ledger (agent, fingerprint, cases_digest);
"""
# Inputs are masked, so they are told apart by a digest. `masking` is the version of the rules that masked the rows.
_MASKED = """
    alter table sessions add column input_digest text;
    update sessions set input_digest = input_digest(input);
    create table masking as select 0 as version;
"""
_MIGRATIONS = (_TABLES, _MASKED)  # what brings a file from each version to the next
# The columns that hold what a caller, a runtime or a fixture said, and whether each is JSON.
_SAID = {
    "sessions": {"input": False, "status": False, "final_text": False, "fault": False, "paths": True},
    "calls": {"tool": False, "args": True, "output": False},
    "artifacts": {"name": False, "content": True},
}
_MAX_UNMASKED = 1000


@dataclass(frozen=True)
class Session:
    id: str
    agent: str
    fingerprint: str
    definition: str  # the name that it runs under
    caller: str
    input: str
    input_digest: str
    case_id: str | None
    case_digest: str | None
    attempt: str  # the id of the attempt's first session
    run: int  # its place in the attempt, from 1
    scripted: str | None  # `good` or `bad`, if the scripted runtime plays it
    launched_at: float
    started_at: float | None = None
    finished_at: float | None = None
    status: str | None = None
    final_text: str | None = None
    fault: str | None = None  # why the run did not reach its own end
    tokens: int | None = None
    paths: list[str] = field(default_factory=list)
    exported: bool = False


@dataclass(frozen=True)
class RecordedCall:
    tool: str
    args: dict[str, Any]
    ok: bool
    rule: str | None
    output: str
    at: float


def input_digest(text: str) -> str:
    return digest(text.strip())


_SESSION_COLUMNS = ", ".join(each.name for each in fields(Session))


class Store:
    """Each method is one statement, so a crash leaves no change half made. Credentials are masked on their way in."""

    def __init__(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self._owner = FileLock(path.with_name(path.name + ".lock"), thread_local=False)
        self._lock = threading.Lock()
        self._variables: dict[str, str] = {}
        self._known = Known()
        self._unmasked: dict[tuple[str, str], Any] = {}  # an agent must get an artifact back as it stored it
        try:
            self._owner.acquire(timeout=1)
            self._db = sqlite3.connect(path, check_same_thread=False, isolation_level=None)
            self._db.row_factory = sqlite3.Row
            ((version,),) = self._execute("pragma user_version")
            if version > FORMAT_VERSION:
                raise InputError(f"{path}: a newer release wrote it (version {version}). Upgrade Autopilot")
            if version == 0 and self._execute("select 1 from sqlite_master"):
                raise InputError(f"{path}: it is another program's database. Choose another --state")
            self._execute("pragma journal_mode = wal")
            self._execute("pragma secure_delete = on")
            self._db.create_function("input_digest", 1, input_digest)
            if steps := " ".join(_MIGRATIONS[version:]):
                self._db.executescript(f"begin; {steps} pragma user_version = {FORMAT_VERSION}; commit;")
            self._mask_again()
        except Timeout:
            raise InputError(f"{path}: another gateway is using it. Stop that one, or choose another --state") from None
        except sqlite3.DatabaseError as error:
            raise InputError(f"{path}: {error}. Choose another --state") from None

    def close(self) -> None:
        with self._lock:
            self._db.close()
        self._owner.release()

    def know(self, variables: Mapping[str, str]) -> None:
        """Mask the values of these variables from now on."""
        self._variables |= variables
        self._known = Known(self._variables)

    def _masked(self, table: str, row: Mapping[str, Any]) -> dict[str, Any]:
        said = _SAID.get(table, {})
        return {name: masked(self._known.hidden(value)) if name in said else value for name, value in row.items()}

    def _mask_again(self) -> None:
        """Bring the rows up to this release's masking, and leave nothing of their old text in the file."""
        if self._execute("select 1 from masking where version >= ?", MASKING_VERSION):
            return
        self._db.create_function("masked_text", 1, masked)
        self._db.create_function("masked_json", 1, lambda text: json.dumps(masked(json.loads(text))))
        for table, columns in (_SAID | {"ledger": {"verdict": True}}).items():
            changes = (f"{name} = masked_{'json' if is_json else 'text'}({name})" for name, is_json in columns.items())
            self._execute(f"update or replace {table} set {', '.join(changes)}")
        self._execute("vacuum")
        self._execute("pragma wal_checkpoint(truncate)")
        self._execute("update masking set version = ?", MASKING_VERSION)

    def _execute(self, statement: str, *parameters: Any) -> list[Any]:
        values = [json.dumps(each) if isinstance(each, dict | list) else each for each in parameters]
        with self._lock:
            return self._db.execute(statement, values).fetchall()

    def _insert(self, table: str, row: dict[str, Any]) -> None:
        row = self._masked(table, row)
        self._execute(f"insert into {table} ({', '.join(row)}) values ({', '.join('?' * len(row))})", *row.values())

    def _sessions(self, clause: str, *parameters: Any) -> list[Session]:
        rows = self._execute(f"select {_SESSION_COLUMNS} from sessions where {clause}", *parameters)
        return [Session(**dict(row) | {"paths": json.loads(row["paths"])}) for row in rows]

    def add_session(self, session: Session) -> None:
        self._insert("sessions", asdict(session))

    def update_session(self, session_id: str, **changes: Any) -> None:
        changes = self._masked("sessions", changes)
        columns = ", ".join(f"{name} = ?" for name in changes)
        self._execute(f"update sessions set {columns} where id = ?", *changes.values(), session_id)

    def fail_unfinished(self, fault: str) -> None:
        statement = "update sessions set status = 'failed', fault = ?, finished_at = ? where finished_at is null"
        self._execute(statement, fault, time.time())

    def session(self, session_id: str) -> Session | None:
        return next(iter(self._sessions("id = ?", session_id)), None)

    def latest_sessions(self, agent: str, fingerprint: str | None, limit: int) -> list[Session]:
        clause = "agent = ? and fingerprint = coalesce(?, fingerprint) order by number desc limit ?"
        return self._sessions(clause, agent, fingerprint, limit)[::-1]

    def unexported_sessions(self, limit: int) -> list[Session]:
        return self._sessions("not exported and finished_at is not null order by number limit ?", limit)

    def attempts(self, agent: str, fingerprint: str, case_id: str) -> tuple[int, list[Session]]:
        """How many attempts a candidate has made at a case, and the sessions of the newest."""
        query = (
            "select id from sessions where agent = ? and fingerprint = ? and case_id = ? and run = 1 order by number"
        )
        firsts = self._execute(query, agent, fingerprint, case_id)
        return len(firsts), self._sessions("attempt = ? order by run", *firsts[-1]) if firsts else []

    def add_call(self, session_id: str, call: RecordedCall) -> None:
        self._insert("calls", {"session": session_id, **vars(call)})

    def calls(self, session_id: str) -> list[RecordedCall]:
        query = "select tool, args, ok, rule, output, at from calls where session = ? order by rowid"
        rows = self._execute(query, session_id)
        return [RecordedCall(tool, json.loads(args), bool(ok), *rest) for tool, args, ok, *rest in rows]

    def put_artifact(self, attempt: str, name: str, content: Any) -> None:
        row = self._masked("artifacts", {"name": name, "content": content})
        self._execute("replace into artifacts values (?, ?, ?)", attempt, row["name"], json.dumps(row["content"]))
        with self._lock:
            self._unmasked.pop((attempt, name), None)
            if row != {"name": name, "content": content}:
                self._unmasked[attempt, name] = content
            if len(self._unmasked) > _MAX_UNMASKED:
                del self._unmasked[next(iter(self._unmasked))]

    def artifact(self, attempt: str, name: str) -> Any:
        """Raises KeyError if the attempt stored nothing under the name."""
        with suppress(KeyError):
            return self._unmasked[attempt, name]
        for (content,) in self._execute("select content from artifacts where attempt = ? and name = ?", attempt, name):
            return json.loads(content)
        raise KeyError(name)

    def add_verdict(self, agent: str, fingerprint: str, cases_digest: str, verdict: dict[str, Any], by: str) -> None:
        self._execute(
            "insert into ledger values (?, ?, ?, ?, ?, ?)", agent, fingerprint, cases_digest, verdict, by, time.time()
        )

    def verdict(self, agent: str, fingerprint: str, cases_digest: str) -> dict[str, Any] | None:
        query = (
            "select verdict from ledger where agent = ? and fingerprint = ? and cases_digest = ? order by rowid desc"
        )
        rows = self._execute(f"{query} limit 1", agent, fingerprint, cases_digest)
        return json.loads(rows[0][0]) if rows else None
