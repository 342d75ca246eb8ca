with priced as (
    select
        run_id,
        source,
        sum(cast(cost_usd as decimal(28, 10))) as cost_usd
    from {{ ref('model_requests') }}
    where abs(cost_usd) < 1e15
    group by run_id, source
),

runs as (
    select
        details.day,
        details.harness,
        details.harness_version,
        details.model_id,
        details.repo,
        details.experiment_id,
        details.task_id,
        map_entries(details.tags) as tags,
        metrics.input_tokens,
        metrics.output_tokens,
        metrics.cache_read_tokens,
        -- Decimals add up alike in any order.
        case when abs(metrics.cost_usd) < 1e15 then cast(metrics.cost_usd as decimal(28, 10)) end as whole_cost,
        priced.cost_usd as priced_part,
        metrics.test_runs,
        metrics.findings,
        metrics.flagged,
        metrics.complete
    from {{ ref('run_details') }} as details
    left join {{ ref('process_metrics') }} as metrics on {{ same_run('details', 'metrics') }}
    left join priced on {{ same_run('details', 'priced') }}
)

select
    day,
    harness,
    harness_version,
    model_id,
    repo,
    experiment_id,
    task_id,
    map_from_entries(tags) as tags,
    count(*) as runs,
    cast(sum(input_tokens) as bigint) as input_tokens,
    cast(sum(output_tokens) as bigint) as output_tokens,
    cast(sum(cache_read_tokens) as bigint) as cache_read_tokens,
    count(*) filter (where input_tokens is null or output_tokens is null) as runs_without_tokens,
    cast(sum(coalesce(whole_cost, priced_part)) as double) as known_cost_usd,
    count(*) filter (where whole_cost is null) as runs_without_cost,
    count(*) filter (where test_runs > 0) as runs_with_tests,
    count(*) filter (where findings > 0) as runs_with_findings,
    count(*) filter (where flagged) as flagged_runs,
    count(*) filter (where complete is not true) as incomplete_runs
from runs
group by day, harness, harness_version, model_id, repo, experiment_id, task_id, runs.tags
