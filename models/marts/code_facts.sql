select
    run_id,
    source,
    idx,
    position,
    side,
    full_path,
    language,
    code,
    calls,
    literals,
    assertions,
    tests,
    skips,
    suppressions
from {{ ref('call_facts') }}
where fact = 'code'
