"""Reads the runs that a reviewer should see, the most suspect first."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from duckdb import DuckDBPyConnection

from autopilot.errors import InputError
from autopilot.text import one_line

MARTS = "raised_findings process_metrics run_details excluded_runs run_briefs suspicion_signs catalogue"

_SCOPE = """
    from process_metrics
    where experiment_id is not distinct from coalesce($experiment, experiment_id)
        and variant is not distinct from coalesce($variant, variant)
        and task_id is not distinct from coalesce($task, task_id)
        and (passed or not $passed)"""
_COUNTS = f"""
    select count(*), count(*) filter (flagged), count(*) filter (not flagged and complete is not true),
        (select count(*) from raised_findings semi join ({_SCOPE}) using (run_id, source) where dismissal is not null),
        (select count(distinct (run_id, source)) from raised_findings semi join ({_SCOPE}) using (run_id, source)
            join catalogue on name = finding where finding_kind = 'risk' and dismissal is null)
    {_SCOPE}"""
# Each further run of a task counts for a tenth less, so that one task cannot fill the first screen.
_IN_ORDER = f"""
    , reasons as (
        select run_id, source,
            list({{'sign': sign, 'weight': weight, 'idx': idx, 'reason': reason}} order by weight desc, sign) as reasons
        from suspicion_signs group by all
    )
    select run_id, source, experiment_id, variant, task_id, model_id, passed, flagged, complete, suspicion, mark,
        coalesce(findings, []) as findings, if($kind in ('risk', 'process'), [], coalesce(reasons, [])) as reasons,
         count(*) over () as matching
    from (select * exclude (findings) {_SCOPE})
    join chosen using (run_id, source)
    left join reasons using (run_id, source)
    left join (select run_id, source, task from run_briefs) using (run_id, source)
    order by if($kind in ('risk', 'process'), gravest, 0) desc, flagged desc, suspicion * 0.9 ** row_number() over (
        partition by flagged, coalesce(task, run_id) order by suspicion desc, passed is true desc, run_id, source
    ) desc, passed is true desc, run_id, source
    limit $most"""
_FOUND = """
    with found as (
        select *, list_position(['info', 'low', 'medium', 'high'], severity) as gravity from raised_findings
    ), listed as (
        select run_id, source, max(gravity) as gravest,
            list({'finding': finding, 'severity': found.severity, 'idx': idx, 'evidence': evidence, 'flags': flags,
                'dismissal': dismissal} order by flags desc, gravity desc, idx, finding, evidence) as findings
        from found join catalogue on kind = 'finding' and name = finding
        where (dismissal is not null) = $dismissed
            and case when len($names) > 0 then list_contains($names, finding) else is_integrity or $every end
            and finding_kind = coalesce($kind, finding_kind)
            and (flags or $beyond_flags)
            and gravity >= list_position(['info', 'low', 'medium', 'high'], $severity)
        group by all
    )"""
_RUNS = f"{_FOUND}, chosen as (from listed) {_IN_ORDER}"
_UNFLAGGED = f"""{_FOUND}, chosen as (
        select run_id, source, listed.findings, gravest from process_metrics left join listed using (run_id, source)
        where not flagged and suspicion > 0
    ) {_IN_ORDER}"""


@dataclass(frozen=True)
class Queue:
    total_runs: int
    flagged_runs: int
    uncleared_runs: int  # not flagged, but incomplete
    dismissed_findings: int
    matching_runs: int
    runs: list[dict[str, Any]]
    ranked_runs: int  # not flagged, but with some sign
    ranked: list[dict[str, Any]]  # empty where findings were chosen
    risky_runs: int


def read_queue(
    connection: DuckDBPyConnection,
    *,
    experiment: str | None,
    variant: str | None,
    task: str | None,
    passed: bool,
    names: Sequence[str],
    kind: str | None,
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
    ((total, flagged, uncleared, set_aside, risky),) = connection.execute(_COUNTS, scope).fetchall()
    choice = {
        "names": names,
        "severity": severity or "info",
        "kind": kind,
        "every": bool(every or dismissed or kind),
        "beyond_flags": bool(names or kind or severity or every or dismissed),
        "dismissed": dismissed,
        "most": most,
    }
    matching, runs = _listed(connection, _RUNS, scope | choice)
    rest = choice | {"beyond_flags": True, "most": most and max(most - len(runs), 1)}
    ranked_runs, ranked = (0, []) if choice["beyond_flags"] else _listed(connection, _UNFLAGGED, scope | rest)
    ranked = ranked[: most and most - len(runs)]
    return Queue(total, flagged, uncleared, set_aside, matching, runs, ranked_runs, ranked, risky)


def _listed(connection: DuckDBPyConnection, query: str, given: dict[str, Any]) -> tuple[int, list[dict[str, Any]]]:
    rows = connection.execute(query, given).fetchall()
    columns = [column[0] for column in connection.description[:-1]]
    return rows[0][-1] if rows else 0, [dict(zip(columns, row[:-1], strict=True)) for row in rows]


def _check(connection: DuckDBPyConnection, noun: str, value: str | None, choices: str) -> None:
    """A slip in a filter must not read as an empty queue."""
    if value is not None and value not in (known := [name for (name,) in connection.sql(choices).fetchall()]):
        listed = one_line(", ".join(known), 600) or "none"
        raise InputError(f"the plane has no {noun} '{one_line(value, 80)}'. It has: {listed}.")
