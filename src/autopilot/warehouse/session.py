"""What surrounds every build, whoever runs its SQL: the locks and the plan before it, and the commit after it."""

import os
import resource
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import duckdb

from autopilot.plane.lock import locked
from autopilot.warehouse.freshness import inputs_of, model_digests, with_descendants
from autopilot.warehouse.program import FACTS, Program, literal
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
        self.inputs, self.by_run = inputs_of(warehouse.plane, project), model_digests(program, warehouse.plane)
        self.whole = [name for name, step in program.items() if step["keep"] == "whole"]

        last = warehouse.latest()
        self.id = f"{int(last['id'].partition('-')[0]) + 1 if last else 1:010d}-{uuid.uuid4().hex[:8]}"
        self.last = last if last and last["engine"] == engine and not full_refresh else None
        self.edited = [name for name in self.by_run if self.last and self.last["models"].get(name) != self.by_run[name]]
        self.stale = with_descendants(program, self.edited)
        # The stored rows of the other models can stand in for the plane only while it is unchanged.
        self.restates = bool(self.last and self.last["inputs"]["plane"] == self.inputs["plane"])
        if FACTS in self.stale or (self.stale and not self.restates):
            self.last, self.restates = None, False
        if self.restates:  # nothing hides the newest segment's rows, so it can hold those of every run
            self.segments = self._segments_before()
            self.segments[-1]["tables"] |= dict.fromkeys(self.stale, self.id)
        else:
            self.add_runs()

    def add_runs(self) -> None:
        """Keep every stored row but those of the changed runs."""
        self.restates, self.stale = False, []
        self.segments = [*self._segments_before(), Segment(runs=0, tables=dict.fromkeys(self.by_run, self.id))]

    def _segments_before(self) -> list[Segment]:
        kept = self.by_run.keys() - self.stale
        return [
            Segment(runs=old["runs"], tables={model: id_ for model, id_ in old["tables"].items() if model in kept})
            for old in (self.last["segments"] if self.last else [])
        ]

    def stored_rows(self) -> dict[str, str]:
        stored = kept_rows(self.warehouse, self.last["segments"]) if self.last else {}
        return {name: rows for name, rows in stored.items() if name in self.by_run}

    def runs(self, connection: duckdb.DuckDBPyConnection) -> int:
        """How many the plane has, or had at the last build if this one has not yet listed them."""
        id_ = self.last["id"] if self.last and not self.folder("run_files").is_dir() else self.id
        return _count(connection, self.warehouse.folder(id_, "run_files"))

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
            inputs=self.inputs,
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


def memory_limit() -> str | None:
    """DuckDB knows the machine's memory and a container's, but not `ulimit -v`, and would fail where it could spill."""
    allowed, _ = resource.getrlimit(resource.RLIMIT_AS)
    is_limited = 0 < allowed < os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    return os.environ.get("AUTOPILOT_MEMORY") or (f"{allowed // 3}B" if is_limited else None)


def write_folder(connection: duckdb.DuckDBPyConnection, sql: str, folder: Path, part: str | None = None) -> None:
    """With `part`, the rows are added as one file. Otherwise they replace what the folder has."""
    options = "format parquet, row_group_size 49152, compression zstd, compression_level 1"
    options += ", write_bloom_filter false, dictionary_size_limit 2500"  # most texts are distinct, so give up early
    folder.mkdir(exist_ok=True)
    if part is None:
        connection.execute(f"copy ({sql}\n) to {literal(folder)} ({options}, per_thread_output, overwrite)")
    else:
        connection.execute(f"copy ({sql}\n) to {literal(folder / f'{part}.parquet')} ({options})")


def _count(connection: duckdb.DuckDBPyConnection, folder: Path) -> int:
    return int(
        connection.execute(f"select count(distinct (run_id, source)) from {read_folder(folder)}").fetchall()[0][0]
    )
