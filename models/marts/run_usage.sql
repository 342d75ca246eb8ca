with priced as (
    select
        run_id,
        source,
        -- Decimals add up alike in any order.
        sum(cast(cost_usd as decimal(28, 10))) as cost_usd
    from {{ ref('model_requests') }}
    where abs(cost_usd) < 1e15
    group by run_id, source
),

-- Some logs give a repository's address, and others only its folder.
addresses as (
    select
        {{ file_name('repo') }} as folder,
        min(repo) as repo
    from {{ ref('run_details') }}
    where contains(repo, '/')
    group by {{ file_name('repo') }}
    having count(distinct repo) = 1
)

select
    details.run_id,
    details.source,
    details.day,
    details.harness,
    details.harness_version,
    details.model_id,
    coalesce(addresses.repo, details.repo) as repo,
    details.experiment_id,
    details.task_id,
    details.tags,
    details.task_id is null or details.experiment_id is null and details.passed is null
    and coalesce({{ matches('details.cwd', '\\A' ~ home_folder() ~ '/') }}, false) as is_session,
    metrics.input_tokens,
    metrics.output_tokens,
    metrics.cache_read_tokens,
    case when abs(metrics.cost_usd) < 1e15 then metrics.cost_usd else cast(priced.cost_usd as double) end
        as known_cost_usd,
    coalesce(abs(metrics.cost_usd) < 1e15, false) as is_cost_whole,
    metrics.tool_calls,
    metrics.tool_errors,
    coalesce(metrics.test_runs > 0, false) as has_tests,
    coalesce(metrics.findings > 0, false) as has_findings,
    coalesce(metrics.flagged, false) as flagged,
    coalesce(metrics.complete, false) as complete
from {{ ref('run_details') }} as details
left join {{ ref('process_metrics') }} as metrics on {{ same_run('details', 'metrics') }}
left join priced on {{ same_run('details', 'priced') }}
left join addresses on details.repo = addresses.folder
