select
    run_id,
    source,
    idx,
    span_id,
    end_ns,
    tool_args,
    coalesce(tool_input_clipped, false) as tool_input_clipped,
    mcp_server,
    mcp_tool,
    exit_code,
    refused_by,
    subagent_id,
    coalesce(is_poll, false) as is_poll
from {{ ref('int_steps') }}
