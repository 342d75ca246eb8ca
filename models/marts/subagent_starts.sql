select
    stored.run_id,
    stored.source,
    stored.seq,
    stored.span_id,
    stored.tool_name,
    stored.tool_input,
    stored.tool_args,
    stored.tool_ok,
    stored.refused_by,
    stored.tool_output
from {{ ref('stg_spans') }} as stored
inner join {{ ref('int_spans') }} as spans on {{ same_row('stored', 'spans') }}
where stored.kind = 'subagent' and spans.kind = 'subagent'
