-- Each failing test run opens a stretch of calls that lasts until the next failing one.
with stretches as (
    select
        run_id,
        source,
        idx,
        is_edit and coalesce(test_outcome <> 'failed', true) as is_fix,
        test_outcome = 'passed' and tool_ok as is_pass,
        max(case when test_outcome = 'failed' then idx end) over (
            partition by run_id, source order by idx rows unbounded preceding
        ) as failure_idx
    from {{ ref('int_steps') }}
    where is_edit or is_test
)

select
    run_id,
    source,
    failure_idx
from stretches
where failure_idx is not null
group by run_id, source, failure_idx
having min(case when is_fix then idx end) <= max(case when is_pass then idx end)
