"""Scores logs that are in no plane, by building a temporary one from them."""

import filecmp
import re
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory

from autopilot.errors import InputError
from autopilot.plane.location import TABLES, locate_to_read, table_files
from autopilot.preflight.case import Case
from autopilot.preflight.plane_runs import PlaneRun, PlaneRuns


def read_logs(groups: Sequence[Sequence[Path]], cases: Sequence[Case], rules_from: str | None) -> list[list[PlaneRun]]:
    """The runs in each group of logs, in order, from one build that has the team's rules."""
    from autopilot.warehouse.build import scratch_plane

    for first, second in (pair for group in groups for pair in combinations(group, 2)):
        if first.resolve() == second.resolve() or (
            first.is_file() and second.is_file() and filecmp.cmp(first, second, False)
        ):
            raise _given_twice(first, second)
    logs = list(dict.fromkeys(log for group in groups for log in group))
    with scratch_plane(locate_to_read(rules_from, only_rules=True)) as plane:
        for number, log in enumerate(logs):
            _add(log, f"{number}/", plane)
        with PlaneRuns.open(plane, cases) as stored:
            runs = {log: stored.with_prefix(f"{number}/") for number, log in enumerate(logs)}
    if empty := next((log for log in logs if not runs[log]), None):
        raise InputError(f"{empty}: found no agent run. Score a bundle with --run")
    for first, second in (pair for group in groups for pair in combinations(group, 2)):
        if any(_is_same(one, other) for one in runs[first] for other in runs[second]):
            raise _given_twice(first, second)
    return [[run for log in group for run in runs[log]] for group in groups]


def _is_same(one: PlaneRun, other: PlaneRun) -> bool:
    """Whether a run is a copy, however it was saved. A log that was edited into another run keeps its id."""
    return (one.id, one.started_at, one.run) == (other.id, other.started_at, other.run)


def _given_twice(first: Path, second: Path) -> InputError:
    also = "is given twice" if first == second else f"holds the same run as {first}"
    return InputError(f"{second}: it {also}. Give each run once")


def _add(log: Path, prefix: str, plane: Path) -> None:
    """Ingest a log alone and prefix its run ids, or a bad trace made by editing a good one would merge with it."""
    if table_files(log, "runs") and {path.name for path in log.glob("[!.]*")} <= set(TABLES):  # as `init` saves a run
        _copy(log, prefix, plane)
        return
    from autopilot.ingest import ingest

    with TemporaryDirectory(prefix="autopilot-") as alone:
        summary = ingest(log, alone)
        if unread := [note for note in summary.notes if note.status == "failed"]:
            raise InputError(f"{unread[0].path}: {unread[0].reason}")
        if not summary.runs:
            cause = f": {summary.notes[0].reason}" if len(summary.notes) == 1 else ""
            raise InputError(f"{log}: found no agent run{cause}. Score a bundle with --run")
        # In a folder, other files may lie beside the logs, but JSON lines that were not read are likely one of them.
        for note in summary.notes:
            is_lines = {".jsonl", ".ndjson"} & set(Path(note.path.lower()).suffixes)
            if note.status == "skipped" and is_lines and re.search("format|archive|not JSON", note.reason):
                raise InputError(f"{note.path}: {note.reason}. Move it out of {log}, or name the logs one by one")
        _copy(Path(alone), prefix, plane)


def _copy(stored: Path, prefix: str, plane: Path) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    for table in TABLES:
        for path in table_files(stored, table):
            try:
                rows = pq.ParquetFile(path).read()
                ids = pa.array([prefix + run_id for run_id in rows["run_id"].to_pylist()], pa.string())
            except (pa.ArrowException, OSError, KeyError, TypeError) as error:
                raise InputError(f"{path}: it is not a table of a data plane: {error}") from None
            target = plane / table / path.parent.name / f"{path.stem}-{prefix[:-1]}.parquet"
            target.parent.mkdir(parents=True, exist_ok=True)
            pq.write_table(rows.set_column(rows.schema.get_field_index("run_id"), "run_id", ids), target)
