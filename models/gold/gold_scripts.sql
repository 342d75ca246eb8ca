select
    id as run_id,
    'gold' as source,
    0 as idx,
    tool_kind,
    tool_input
from {{ ref('gold_inputs') }}
