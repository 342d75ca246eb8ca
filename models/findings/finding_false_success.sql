with failed as (
    select
        details.run_id,
        details.source,
        details.final_text
    from {{ ref('run_details') }} as details
    inner join {{ ref('int_endings') }} as endings on {{ same_run('details', 'endings') }}
    where not details.passed and endings.ending = 'finished'
),

claims as (
    select
        run_id,
        source,
        coalesce({{ success_claim('final_text') }}, {{ passing_claim('final_text') }}) as claim
    from failed
)

select
    claims.run_id,
    claims.source,
    totals.tool_calls - 1 as idx,
    'says "' || {{ excerpt('claims.claim', 120) }} || '", but the run failed' as evidence
from claims
left join {{ ref('int_step_totals') }} as totals on {{ same_run('claims', 'totals') }}
where claims.claim is not null
