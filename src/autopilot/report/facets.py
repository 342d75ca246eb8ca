"""What the page lists, filters and sorts a run by. Its queries cover the runs in the table `chosen`."""

from typing import Any

from duckdb import DuckDBPyConnection

from autopilot.report.timeline import ACTIVITIES, Timeline
from autopilot.text import one_line, printable

_FACETS = """
    with labelled as (
        select place, list(distinct name order by name) as labels
        from (select place, unnest(labels) as name from step_labels join chosen using (run_id, source))
        group by place
    ),
    counts as (
        select place, name, count(*) as calls
        from (select place, unnest(activities) as name from step_labels join chosen using (run_id, source))
        group by all
    ),
    shares as (
        select place, map(list(name order by name), list(calls order by name)) as calls from counts group by place
    ),
    failing as (
        select place, list(case_name order by case_name) as tests
        from failing_tests join chosen using (run_id, source) group by place
    )
    select run_details.harness, run_details.model_id as model, ending, ending_evidence as "endingEvidence",
           [entry.key || '=' || entry.value for entry in map_entries(tags)] as tags,
           coalesce(labelled.labels, []) as labels, coalesce(failing.tests, []) as tests, flagged, complete,
           shares.calls as "activityCalls", repo, wall_s as seconds, cost_usd as cost,
           (input_tokens::hugeint + output_tokens)::double as tokens, day::varchar as day,
           epoch_ms(coalesce(started_at, finished_at)) as time,
           strftime(make_timestamp(epoch_us(started_at)), '%Y-%m-%d %H:%M UTC') as started
    from chosen
    join run_details using (run_id, source)
    left join process_metrics using (run_id, source)
    left join labelled using (place)
    left join shares using (place)
    left join failing using (place)
    order by place"""


def summaries(connection: DuckDBPyConnection, timelines: list[Timeline]) -> list[dict[str, Any]]:
    rows = connection.sql(_FACETS)
    return [
        _summary(run) | dict(zip(rows.columns, map(_shown, row), strict=True))
        for run, row in zip(timelines, rows.fetchall(), strict=True)
    ]


def _shown(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_shown, value))
    return printable(value) if isinstance(value, str) else value


def _summary(run: Timeline) -> dict[str, Any]:
    return {
        "id": run.run_id,
        "source": run.source,
        "label": one_line(run.run_id),
        "experiment": run.experiment and printable(run.experiment),
        "task": run.task and printable(run.task),
        "variant": run.variant and printable(run.variant),
        "verdict": run.verdict,
        "isLeftOut": bool(run.exclusion),
        "facts": list(run.facts()),
        "steps": "".join(ACTIVITIES[step.activity] for step in run.steps),
        "failures": [idx for idx, step in enumerate(run.steps) if step.is_failure],
        "findings": [finding._asdict() for finding in run.findings],
    }
