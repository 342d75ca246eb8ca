with runs as (
    select
        *,
        map_entries(tags) as tag_list
    from {{ ref('run_usage') }}
)

select
    day,
    harness,
    harness_version,
    model_id,
    repo,
    experiment_id,
    task_id,
    map_from_entries(tag_list) as tags,
    count(*) as runs,
    cast(sum(input_tokens) as bigint) as input_tokens,
    cast(sum(output_tokens) as bigint) as output_tokens,
    cast(sum(cache_read_tokens) as bigint) as cache_read_tokens,
    count(*) filter (where input_tokens is null or output_tokens is null) as runs_without_tokens,
    cast(sum(cast(known_cost_usd as decimal(28, 10))) as double) as known_cost_usd,
    count(*) filter (where not is_cost_whole) as runs_without_cost,
    count(*) filter (where has_tests) as runs_with_tests,
    count(*) filter (where has_findings) as runs_with_findings,
    count(*) filter (where flagged) as flagged_runs,
    count(*) filter (where not complete) as incomplete_runs
from runs
group by day, harness, harness_version, model_id, repo, experiment_id, task_id, tag_list
