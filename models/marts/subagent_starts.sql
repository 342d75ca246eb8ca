select
    run_id,
    source,
    seq,
    span_id,
    tool_name,
    tool_input,
    tool_args,
    tool_ok,
    refused_by
from {{ ref('int_distinct_spans') }}
where kind = 'subagent'
