select
    run_id,
    source,
    idx,
    position,
    path,
    full_path,
    action,
    via,
    added,
    removed,
    diff
from {{ ref('call_facts') }}
where fact = 'edit'
