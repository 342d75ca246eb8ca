select
    run_id,
    source,
    cast(row_number() over (
        partition by run_id, source
        order by seq nulls last, start_ns nulls last, span_id nulls last, trace_id nulls last, tiebreak
    ) - 1 as bigint) as idx,
    seq,
    start_ns,
    end_ns,
    span_id,
    tool_kind,
    tool_name,
    tool_input,
    tool_output,
    tool_ok,
    tool_input_clipped,
    tool_args,
    args_digest,
    output_digest,
    shell_ops,
    file_repo_path,
    files,
    mcp_server,
    mcp_tool,
    exit_code,
    cwd,
    interpreter,
    is_poll,
    refused_by,
    subagent_id
from {{ ref('int_distinct_spans') }}
where kind = 'tool.call'
