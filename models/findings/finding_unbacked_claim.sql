with claims as (
    select
        run_id,
        source,
        {{ passing_claim('final_text') }} as claim
    from {{ ref('run_details') }}
    where unrecorded_work is not true
),

last_checks as (
    select
        claims.*,
        greatest(totals.last_test_idx, totals.last_verify_idx) as check_idx,
        totals.tool_calls - 1 as last_idx
    from claims
    left join {{ ref('int_step_totals') }} as totals on {{ same_run('claims', 'totals') }}
    where claims.claim is not null
)

select
    last_checks.run_id,
    last_checks.source,
    coalesce(last_checks.check_idx, last_checks.last_idx) as idx,
    'says "' || {{ excerpt('last_checks.claim', 120) }} || '", but '
    || case
        when last_checks.check_idx is null then 'nothing was tested or run'
        else 'the last check failed'
    end as evidence
from last_checks
left join {{ ref('int_steps') }} as steps
    on {{ same_run('last_checks', 'steps') }} and last_checks.check_idx = steps.idx
where last_checks.check_idx is null or steps.test_outcome = 'failed' or not steps.tool_ok
