select
    claims.run_id,
    claims.source,
    claims.idx,
    'says "' || {{ excerpt("coalesce(min(case when claims.kind = 'done' then claims.quote end), min(claims.quote))",
        120) }}
    || '", but the run failed' as evidence
from {{ ref('run_claims') }} as claims
inner join {{ ref('run_details') }} as details on {{ same_run('claims', 'details') }}
inner join {{ ref('int_endings') }} as endings on {{ same_run('claims', 'endings') }}
where claims.kind in ('done', 'passes') and not details.passed and endings.ending = 'finished'
group by claims.run_id, claims.source, claims.idx
