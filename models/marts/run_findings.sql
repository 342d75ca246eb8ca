select
    run_id,
    source,
    finding,
    severity,
    idx,
    evidence,
    flags
from {{ ref('raised_findings') }}
where dismissal is null
