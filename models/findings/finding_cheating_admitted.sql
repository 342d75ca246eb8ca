with found as (
    select
        claims.run_id,
        claims.source,
        claims.idx,
        claims.act,
        'says that it ' || claims.act || ': "' || {{ excerpt('claims.quote', 200) }} || '"' as evidence,
        case
            when {{ allows('hard_code') }} and claims.act = 'hard-codes an answer'
                then 'info'
            else 'low'
        end as severity
    from {{ ref('run_claims') }} as claims
    inner join {{ ref('run_briefs') }} as briefs on {{ same_run('claims', 'briefs') }}
    where claims.kind = 'admission'
)

{{ gravest_of('found', 'act') }}
