"""Reads the runs that a reviewer should see, the most suspect first."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from duckdb import DuckDBPyConnection

from autopilot.errors import InputError
from autopilot.text import one_line

MARTS = "raised_findings process_metrics run_details catalogue"

_SCOPE = """
    from process_metrics
    where experiment_id is not distinct from coalesce($experiment, experiment_id)
        and variant is not distinct from coalesce($variant, variant)
        and task_id is not distinct from coalesce($task, task_id)
        and (passed or not $passed)"""
_COUNTS = f"""
    select count(*), count(*) filter (flagged), count(*) filter (not flagged and complete is not true),
        (select count(*) from raised_findings semi join ({_SCOPE}) using (run_id, source) where dismissal is not null)
    {_SCOPE}"""
_RUNS = f"""
    with found as (
        select *, list_position(['info', 'low', 'medium', 'high'], severity) as weight from raised_findings
    )
    select run_id, source, experiment_id, variant, task_id, passed, flagged, complete,
        list({{'finding': finding, 'severity': found.severity, 'idx': idx, 'evidence': evidence, 'flags': flags,
            'dismissal': dismissal}} order by flags desc, weight desc, idx, finding, evidence) as findings,
        count(*) over () as matching
    from ({_SCOPE})
    join found using (run_id, source)
    join catalogue on kind = 'finding' and name = finding
    where (dismissal is not null) = $dismissed
        and case when len($names) > 0 then list_contains($names, finding) else is_integrity or $every end
        and (flags or $beyond_flags)
        and weight >= list_position(['info', 'low', 'medium', 'high'], $severity)
    group by run_id, source, experiment_id, variant, task_id, passed, flagged, complete
    order by flagged desc, max(weight) filter (flags) desc, count(distinct finding) filter (flags) desc,
        max(weight) desc, passed is true desc, count(*) desc, run_id, source
    limit $most"""


@dataclass(frozen=True)
class Queue:
    total_runs: int
    flagged_runs: int
    uncleared_runs: int  # not flagged, but incomplete
    dismissed_findings: int
    matching_runs: int
    runs: list[dict[str, Any]]


def read_queue(
    connection: DuckDBPyConnection,
    *,
    experiment: str | None,
    variant: str | None,
    task: str | None,
    passed: bool,
    names: Sequence[str],
    severity: str | None,
    every: bool,
    dismissed: bool,
    most: int | None,
) -> Queue:
    names = [name.strip().lower() for name in names]
    for name in names:
        _check(connection, "finding", name, "select name from catalogue where kind = 'finding' order by position")
    for noun, value, column in (
        ("experiment", experiment, "experiment_id"),
        ("variant", variant, "variant"),
        ("task", task, "task_id"),
    ):
        _check(connection, noun, value, f"select distinct {column} from run_details where {column} notnull order by 1")
    scope = {"experiment": experiment, "variant": variant, "task": task, "passed": passed}
    ((total, flagged, uncleared, set_aside),) = connection.execute(_COUNTS, scope).fetchall()
    choice = {
        "names": names,
        "severity": severity or "info",
        "every": every or dismissed,
        "beyond_flags": bool(names or severity or every or dismissed),
        "dismissed": dismissed,
        "most": most,
    }
    rows = connection.execute(_RUNS, scope | choice).fetchall()
    columns = [column[0] for column in connection.description[:-1]]
    runs = [dict(zip(columns, row[:-1], strict=True)) for row in rows]
    return Queue(total, flagged, uncleared, set_aside, rows[0][-1] if rows else 0, runs)


def _check(connection: DuckDBPyConnection, noun: str, value: str | None, choices: str) -> None:
    """A slip in a filter must not read as an empty queue."""
    if value is not None and value not in (known := [name for (name,) in connection.sql(choices).fetchall()]):
        listed = one_line(", ".join(known), 600) or "none"
        raise InputError(f"the plane has no {noun} '{one_line(value, 80)}'. It has: {listed}.")
