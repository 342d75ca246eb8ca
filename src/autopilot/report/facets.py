"""What the page lists, filters and sorts a run by. Its queries cover the runs in the table `chosen`."""

from typing import Any

from duckdb import DuckDBPyConnection

from autopilot.plane.marks import Mark
from autopilot.report.timeline import ACTIVITIES, KNOWN_COST
from autopilot.text import one_line, printable

_FROM_LOGS = ("experiment", "task", "variant", "findings", "harness", "model", "tags", "tests", "repo")
_LETTER = " ".join(f"when '{name}' then '{letter}'" for name, letter in ACTIVITIES.items())
_FACETS = f"""
    with calls as materialized (
        select place, idx, activity, activities, labels, not tool_ok or test_failed as has_failed
        from step_labels join chosen using (run_id, source) where idx < steps
    ), strips as (
        select place, string_agg(case activity {_LETTER} else 'o' end, '' order by idx) as letters,
            list(idx order by idx) filter (has_failed) as failures
        from calls group by place
    ), labelled as (
        select place, list(distinct name order by name) as labels
        from (select place, unnest(labels) as name from calls) group by place
    ), counts as (
        select place, name, count(*) as calls from (select place, unnest(activities) as name from calls) group by all
    ), shares as (
        select place, map(list(name order by name), list(calls order by name)) as calls from counts group by place
    ), failing as (
        select place, list(case_name order by case_name) as tests
        from failing_tests join chosen using (run_id, source) group by place
    ), found as (
        select place, list(
            {{'name': finding, 'severity': severity, 'idx': idx, 'evidence': coalesce(evidence, '')}}
            order by idx, finding, evidence
        ) as findings
        from run_findings join chosen using (run_id, source) where coalesce(idx < steps, true) group by place
    )
    select run_id as id, source, runs.experiment_id as experiment, runs.task_id as task, runs.variant, runs.trial,
           case runs.passed when true then 'passed' when false then 'failed' else 'no verdict' end as verdict,
           exclusion is not null as "isLeftOut", coalesce(letters, '') as steps, coalesce(failures, []) as failures,
           coalesce(found.findings, []) as findings, runs.harness, runs.model_id as model, ending,
           [entry.key || '=' || entry.value for entry in map_entries(tags)] as tags,
           coalesce(labelled.labels, []) as labels, coalesce(failing.tests, []) as tests, flagged, suspicion, complete,
           failing_test_runs + failing_trusted_test_runs > 0 or failing.tests is not null as "failedATest",
           shares.calls as "activityCalls", used.repo, wall_s as seconds, coalesce(cost_usd, known_cost) as cost,
           cost_usd is null as "isPartCost", (input_tokens::hugeint + output_tokens)::double as tokens,
           day::varchar as day, date_trunc('week', day)::date::varchar as week,
           epoch_ms(coalesce(started_at, finished_at)) as time
    from chosen
    join run_details as runs using (run_id, source)
    left join process_metrics using (run_id, source)
    left join ({KNOWN_COST}) using (run_id, source)
    left join (select run_id, source, repo from run_usage) as used using (run_id, source)
    left join strips using (place)
    left join labelled using (place)
    left join shares using (place)
    left join failing using (place)
    left join found using (place)
    order by place"""


def summaries(connection: DuckDBPyConnection) -> list[dict[str, Any]]:
    runs: list[dict[str, Any]] = connection.sql(_FACETS).to_arrow_table().to_pylist(maps_as_pydicts="strict")
    for run in runs:
        run |= {name: _shown(run[name]) for name in _FROM_LOGS if run[name]} | {"label": one_line(run["id"])}
    return runs


def mark_summary(mark: Mark) -> dict[str, Any]:
    said = {"mark": mark.mark, "note": mark.note, "words": printable(mark.in_words)}
    return {"id": mark.run_id, "source": mark.source} | said


def _shown(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_shown, value))
    if isinstance(value, dict):
        return {key: _shown(each) for key, each in value.items()}
    return printable(value) if isinstance(value, str) else value
