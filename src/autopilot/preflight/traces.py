"""Scores logs that are in no plane, by building a temporary one from them."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from autopilot.errors import InputError
from autopilot.plane.location import TABLES, locate, table_files
from autopilot.preflight.case import Case
from autopilot.preflight.plane_runs import PlaneRun, PlaneRuns


def read_logs(groups: Sequence[Sequence[Path]], cases: Sequence[Case], rules_from: str | None) -> list[list[PlaneRun]]:
    """The runs in each group of logs, in order, from one build that has the team's rules."""
    from autopilot.warehouse.build import scratch_plane

    logs = list(dict.fromkeys(log for group in groups for log in group))
    with scratch_plane(locate(rules_from)) as plane:
        for number, log in enumerate(logs):
            _add(log, f"{number}/", plane)
        with PlaneRuns.open(plane, cases) as stored:
            runs = {log: stored.with_prefix(f"{number}/") for number, log in enumerate(logs)}
    return [[run for log in group for run in runs[log]] for group in groups]


def _add(log: Path, prefix: str, plane: Path) -> None:
    """Ingest a log alone and prefix its run ids, or a bad trace made by editing a good one would merge with it."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    from autopilot.ingest import ingest

    with TemporaryDirectory(prefix="autopilot-") as alone:
        summary = ingest(log, alone)
        if unread := [note for note in summary.notes if note.status == "failed"]:
            raise InputError(f"{unread[0].path}: {unread[0].reason}")
        if not summary.runs:
            cause = f": {summary.notes[0].reason}" if len(summary.notes) == 1 else ""
            raise InputError(f"{log}: found no agent run{cause}. Score a bundle with --run")
        for table in TABLES:
            for path in table_files(Path(alone), table):
                rows = pq.ParquetFile(path).read()
                ids = pa.array([prefix + run_id for run_id in rows["run_id"].to_pylist()], pa.string())
                target = plane / table / path.parent.name / f"{path.stem}-{prefix[:-1]}.parquet"
                target.parent.mkdir(parents=True, exist_ok=True)
                pq.write_table(rows.set_column(rows.schema.get_field_index("run_id"), "run_id", ids), target)
