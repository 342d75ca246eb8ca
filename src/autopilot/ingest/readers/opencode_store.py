"""OpenCode's SQLite store. It also holds the person's credentials, so only the tables of sessions are read.

As `opencode`. It is opened read-only.
"""

import glob
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing

from autopilot.ingest.model import Run
from autopilot.ingest.readers import opencode
from autopilot.ingest.reading.log import MAX_DOCUMENT, Log, Unreadable
from autopilot.ingest.values import Record, decoded, obj, objects, word

LAYOUT = opencode.LAYOUT
_VERSION_1 = {"session", "message", "part"}
_VERSION_2 = {"session_v2", "session_message"}


def recognises(record: Record) -> bool:
    return False


def claims(log: Log) -> bool:
    if not log.magic.startswith(b"SQLite format 3\0"):
        return False
    try:
        with closing(_open(log)) as store:
            return any(_tables(store) >= tables for tables in (_VERSION_1, _VERSION_2))
    except sqlite3.Error:
        return log.path.name.startswith("opencode")  # so that `read` says what is wrong


def read(log: Log) -> Iterator[Run]:
    try:
        with closing(_open(log)) as store:
            store.execute("begin")  # one view of a store that is in use
            for export in log.feed(_exports(store)):
                run = opencode.session(export)
                run.damaged_lines = export["damaged"]
                if run.damaged_lines:
                    log.problems[:] = ["some of its rows are not JSON"]
                if export["branch"]:
                    run.columns["branch"] = export["branch"]
                yield run
    except sqlite3.Error as error:
        raise Unreadable(f"it cannot be read as OpenCode's store ({error})") from None


def _open(log: Log) -> sqlite3.Connection:
    """The newest rows are in the write-ahead log. With none, `immutable` keeps SQLite from making one."""
    path = log.path.resolve()
    has_journal = log.beside(f"{glob.escape(str(path))}-wal")
    store = sqlite3.connect(f"{path.as_uri()}?{'mode=ro' if has_journal else 'immutable=1'}", uri=True)
    store.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_DOCUMENT)
    store.row_factory, store.text_factory = sqlite3.Row, lambda data: data.decode(errors="replace")
    return store


def _tables(store: sqlite3.Connection) -> set[str]:
    return {name for (name,) in store.execute("select name from sqlite_master where type = 'table'")}


def _exports(store: sqlite3.Connection) -> Iterator[Record]:
    """Each session that has begun, as `opencode export` would print it."""
    tables = _tables(store)
    workspaces = map(dict, store.execute("select * from workspace")) if "workspace" in tables else ()
    branches = {row["id"]: row.get("branch") for row in workspaces}
    # Version 2 copies the sessions of version 1, and leaves their tables as they were.
    sessions = {
        row["id"]: (row, table)
        for table in ("session", "session_v2")
        if table in tables
        for row in map(dict, store.execute(f"select * from {table}"))
    }
    for name, (row, table) in sorted(sessions.items()):
        held: list[object] = []
        readers = [_older_messages] * (tables >= _VERSION_1) + [_newer_messages] * ("session_message" in tables)
        found = (reader(store, name, held) for reader in (readers if table == "session" else readers[::-1]))
        if messages := next(filter(None, found), None):
            links = {"parentID": row.get("parent_id"), "fork": {"sessionID": row.get("fork_session_id")}}
            yield {
                "info": row | links | {"time": {"created": row.get("time_created")}},
                "messages": messages,
                "branch": word(branches.get(row.get("workspace_id"))),
                "damaged": sum(not isinstance(each, dict) for each in held),
            }


def _older_messages(store: sqlite3.Connection, session: str, held: list[object]) -> list[Record]:
    """`held` gains what each row holds."""
    messages: dict[str, Record] = defaultdict(lambda: {"info": {}, "parts": []})
    query = "select id, data from message where session_id = ? order by time_created, id"
    for name, data in store.execute(query, [session]):
        held.append(info := decoded(data))
        messages[name]["info"] = {"id": name} | info if isinstance(info, dict) else {}
    for name, data in store.execute("select message_id, data from part where session_id = ? order by id", [session]):
        held.append(part := decoded(data))
        messages[name]["parts"].append(part)
    return list(messages.values())


def _newer_messages(store: sqlite3.Connection, session: str, held: list[object]) -> list[Record]:
    """A reply's content is in its own row, or in `session_part`. Version 1 notes only its settings here."""
    messages: dict[str, Record] = defaultdict(lambda: {"type": "assistant"})
    rows = map(dict, store.execute("select * from session_message where session_id = ?", [session]))
    for row in sorted(rows, key=lambda row: row.get("seq", row.get("time_created")) or 0):
        held.append(message := decoded(row["data"]))
        messages[row["id"]] = obj(message) | {"id": row["id"], "type": row["type"]}
    if "session_part" in _tables(store):
        query = "select message_id, data from session_part where session_id = ? order by ordinal desc"
        for name, data in store.execute(query, [session]):
            held.append(part := decoded(data))
            messages[name]["content"] = [part, *objects(messages[name].get("content"))]
    has_begun = any(message["type"] in ("user", "assistant") for message in messages.values())
    return list(messages.values()) if has_begun else []
