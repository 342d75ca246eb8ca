select distinct
    run_id,
    source,
    idx,
    position,
    full_path,
    code,
    inputs,
    answers,
    is_entry
from {{ ref('call_facts') }}
where fact = 'case'
