"""What surrounds every build, whoever runs its SQL: the locks and the plan before it, and the commit after it."""

import hashlib
import os
import resource
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import duckdb

from autopilot.plane.lock import locked
from autopilot.plane.rules import rule_files
from autopilot.warehouse.freshness import listing_digest, marks_digest, rules_digest
from autopilot.warehouse.program import RULES, Program, literal
from autopilot.warehouse.project import Project
from autopilot.warehouse.store import FORMAT, Commit, Segment, Warehouse
from autopilot.warehouse.views import kept_rows, read_folder


@contextmanager
def building(warehouse: Warehouse) -> Iterator[None]:
    for folder in (warehouse.tables, warehouse.commits):
        folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as held:
        for folder in dict.fromkeys((warehouse.root, warehouse.plane)):
            held.enter_context(locked(folder))
        warehouse.sweep()
        try:
            yield
        finally:
            warehouse.sweep()


class Build:
    """The caller holds the locks. It either adds the changed runs as a segment, or restates the `stale` models."""

    def __init__(
        self,
        warehouse: Warehouse,
        project: Project,
        program: Program,
        *,
        engine: str = "duckdb",
        full_refresh: bool = False,
    ) -> None:
        self.warehouse, self.project, self.program, self.engine = warehouse, project, program, engine
        self.listing, self.rules = listing_digest(warehouse.plane), rules_digest(warehouse.plane)
        self.marks = marks_digest(warehouse.plane)
        digests = _under_rules(program, warehouse.plane)
        self.by_run = {name: digests[name] for name, step in program.items() if step["keep"] == "by_run"}
        self.whole = [name for name, step in program.items() if step["keep"] == "whole"]

        last = warehouse.latest()
        self.id = f"{int(last['id'].partition('-')[0]) + 1 if last else 1:010d}-{uuid.uuid4().hex[:8]}"
        self.last = last if last and last["engine"] == engine and not full_refresh else None
        self.stale = [name for name in self.by_run if self.last and self.last["models"].get(name) != self.by_run[name]]
        # The stored rows of the other models can stand in for the plane only while it is unchanged.
        self.restates = bool(self.last and self.last["plane"] == self.listing and "changed_runs" not in self.stale)
        if self.stale and not self.restates:
            self.last, self.stale = None, []

        before = self.last["segments"] if self.last else []
        self.segments = [
            Segment(
                runs=old["runs"],
                tables={m: b for m, b in old["tables"].items() if m in self.by_run.keys() - self.stale},
            )
            for old in before
        ]
        if self.restates:  # nothing hides the newest segment's rows, so it can hold those of every run
            self.segments[-1]["tables"] |= dict.fromkeys(self.stale, self.id)
        else:
            self.segments.append(Segment(runs=0, tables=dict.fromkeys(self.by_run, self.id)))

    def folder(self, model: str) -> Path:
        return self.warehouse.folder(self.id, model)

    def plan(self) -> dict[str, Any]:
        """What macros/warehouse/parquet.sql follows, and the replay too."""
        last_run_files = self.last and read_folder(self.warehouse.folder(self.last["id"], "run_files"), self.engine)
        kept = kept_rows(self.warehouse, self.segments, self.engine)
        given = [name for name in kept if self.restates and name not in self.stale]
        return {"folder": str(self.folder("")), "kept": kept, "given": given, "last_run_files": last_run_files}

    def unwritten(self) -> list[str]:
        return [
            name
            for name in [*(self.stale if self.restates else self.by_run), *self.whole]
            if not self.folder(name).is_dir()
        ]

    def commit(self) -> Commit:
        with self.connect() as connection:
            if self.restates:
                runs = _count(connection, self.folder("run_files")) if self.stale else 0
            else:
                runs = self.segments[-1]["runs"] = _count(connection, self.folder("changed_runs"))
                if not runs and len(self.segments) > 1:
                    self.segments.pop()
                self._merge(connection)
        commit = Commit(
            format=FORMAT,
            id=self.id,
            engine=self.engine,
            plane=self.listing,
            rules=self.rules,
            marks=self.marks,
            project=self.project.digest,
            models=self.by_run,
            recomputed_runs=runs,
            segments=self.segments,
            whole=self.whole,
        )
        self.warehouse.publish(commit)
        return commit

    def connect(self) -> duckdb.DuckDBPyConnection:
        config: dict[str, Any] = {"autoinstall_known_extensions": False, "preserve_insertion_order": False}
        if memory := memory_limit():
            config["memory_limit"] = memory
        return duckdb.connect(config=config | {"temp_directory": str(self.folder("spilled rows"))})

    def _merge(self, connection: duckdb.DuckDBPyConnection) -> None:
        """Merge the newest segments once they hold as many runs as the one before them.

        That keeps segments few and drops replaced rows, and copies each run only a logarithmic number of times.
        When a run has left the plane, all are merged, so that its text leaves the warehouse too.
        """
        keys = (
            f"select run_id, source from {read_folder(self.folder(name))}" for name in ("changed_runs", "run_files")
        )
        gone = connection.execute(" except ".join(keys)).fetchall()
        for number, segment in enumerate(self.segments[:-1]):
            if gone or segment["runs"] <= sum(later["runs"] for later in self.segments[number + 1 :]):
                merged = f"{self.id}-merged"
                for model, rows in kept_rows(self.warehouse, self.segments[number:]).items():
                    write_folder(connection, rows, self.warehouse.folder(merged, model))
                runs = _count(connection, self.warehouse.folder(merged, "changed_runs"))
                self.segments[number:] = [Segment(runs=runs, tables=dict.fromkeys(self.by_run, merged))]
                return


def _under_rules(program: Program, plane: Path) -> dict[str, str]:
    """Each model's digest, with the kinds of rule that it or an ancestor names. Faulty rules are refused here."""
    rules: list[Any] = []
    if files := [(path.name, path.read_bytes()) for path in rule_files(plane)]:
        from autopilot.rules.file import rules_in

        findings = [name.removeprefix("finding_") for name in program if name.startswith("finding_")]
        rules = rules_in(str(plane), files, sorted(findings))
    kinds = {rule.rule for rule in rules}
    named: dict[str, set[str]] = {}
    for name, step in program.items():
        own = {kind for kind in kinds if RULES in step["parents"] and f"'{kind}'" in step["sql"]}
        named[name] = own.union(*(named[parent] for parent in step["parents"]))
    return {
        name: hashlib.sha256(
            repr([step["digest"], *(rule for rule in rules if rule.rule in named[name])]).encode()
        ).hexdigest()[:16]
        for name, step in program.items()
    }


def memory_limit() -> str | None:
    """DuckDB knows the machine's memory and a container's, but not `ulimit -v`, and would fail where it could spill."""
    allowed, _ = resource.getrlimit(resource.RLIMIT_AS)
    is_limited = 0 < allowed < os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    return os.environ.get("AUTOPILOT_MEMORY") or (f"{allowed // 3}B" if is_limited else None)


def write_folder(connection: duckdb.DuckDBPyConnection, sql: str, folder: Path) -> None:
    options = "format parquet, per_thread_output true, row_group_size 49152, compression zstd, compression_level 1"
    connection.execute(f"copy ({sql}\n) to {literal(folder)} ({options}, overwrite true)")


def _count(connection: duckdb.DuckDBPyConnection, folder: Path) -> int:
    return int(
        connection.execute(f"select count(distinct (run_id, source)) from {read_folder(folder)}").fetchall()[0][0]
    )
