with entries as (
    select
        run_id,
        source,
        'message' as kind,
        idx,
        seq,
        role,
        text,
        is_reasoning,
        injected,
        cast(null as string) as tool_name,
        cast(null as string) as tool_output,
        time_ns,
        subagent_id
    from {{ ref('run_messages') }}
    union all
    select
        run_id,
        source,
        'step' as kind,
        idx,
        null as seq,
        null as role,
        coalesce(nullif(tool_input, ''), tool_args) as text,
        false as is_reasoning,
        null as injected,
        tool_name,
        tool_output,
        start_ns as time_ns,
        subagent_id
    from {{ ref('int_steps') }}
)

select
    run_id,
    source,
    cast(row_number() over (partition by run_id, source order by idx, kind, seq) - 1 as bigint) as position,
    kind,
    idx,
    role,
    text,
    is_reasoning,
    injected,
    tool_name,
    tool_output,
    time_ns,
    subagent_id
from entries
