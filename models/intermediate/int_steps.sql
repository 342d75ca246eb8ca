with patterns as (
    {{ team_patterns(ref('team_rules'), ['team_third_parties']) }}
),

labelled as (
    {{ labelled_calls(ref('int_calls'), ref('int_commands'), ['run_id', 'source', 'idx'], 'patterns') }}
)

select
    run_id,
    source,
    idx,
    seq,
    start_ns,
    end_ns,
    span_id,
    tool_kind,
    tool_name,
    tool_input,
    tool_output,
    tool_args,
    tool_ok,
    tool_input_clipped,
    shell_ops,
    file_repo_path,
    mcp_server,
    mcp_tool,
    exit_code,
    is_poll,
    refused_by,
    subagent_id,
    label,
    labels,
    activity,
    answer_key_risk,
    test_outcome,
    is_reference,
    is_test,
    is_edit,
    is_verify,
    runs_build as is_build,
    coalesce(is_poll, false) or runs_wait as is_waiting,
    -- Null where the whole arguments are unknown: another tool's input is only a path, whatever it did there.
    case
        when args_digest is not null then {{ fingerprint(['tool_name', 'args_digest']) }}
        when tool_kind = 'shell' and tool_input <> '' and tool_input_clipped is not true
            then {{ fingerprint(['tool_name', 'tool_input']) }}
    end as arguments_key,
    {{ fingerprint(['tool_ok', 'coalesce(output_digest, tool_output)']) }} as result_key
from labelled
