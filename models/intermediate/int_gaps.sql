with runs as (
    select * from {{ ref('int_runs') }}
),

calls as (
    select * from {{ ref('int_steps') }}
),

replies as (
    select
        run_id,
        source,
        final_text as text
    from runs
    union all
    select
        run_id,
        source,
        text
    from {{ ref('run_messages') }}
    where role = 'assistant' and not is_reasoning and idx = 0
),

stated as (
    select
        run_id,
        source,
        {{ row_for_each('gaps') }} as gap
    from runs
),

found as (
    select
        run_id,
        source,
        coalesce(gap.kind, 'unrecorded_calls') as kind,
        cast(null as bigint) as idx,
        gap.detail
    from stated

    union all

    -- Other writers of a plane, and the first release, state only these two columns.
    select
        run_id,
        source,
        'damaged_line' as kind,
        null as idx,
        cast(damaged_lines as string) as detail
    from runs
    where damaged_lines > 0

    union all

    select
        run_id,
        source,
        'unrecorded_calls' as kind,
        null as idx,
        null as detail
    from runs
    where unrecorded_work and coalesce({{ size_of('gaps') }}, 0) = 0

    union all

    select
        run_id,
        source,
        case when tool_kind = 'edit' then 'clipped_edit' else 'clipped_command' end as kind,
        idx,
        null as detail
    from calls
    where
        tool_input_clipped
        -- Earlier releases clipped any long edit, and a tool that only rules.yml calls an editor is still clipped.
        or tool_kind = 'edit' and refused_by is null
        and {{ matches('tool_args', '\\\\n\\[… \\d+ characters left out[^…]*…\\]\\\\n') }}

    union all

    select distinct
        run_id,
        source,
        'code_in_reply' as kind,
        cast(null as bigint) as idx,
        cast(null as string) as detail
    from replies
    where
        not exists (
            select 1 from calls
            where {{ same_run('calls', 'replies') }}
        )
        and {{ gives_code('text') }}

    union all

    select
        run_id,
        source,
        'unknown_tool' as kind,
        idx,
        tool_name as detail
    from calls
    where {{ is_unknown_tool() }} and refused_by is null and {{ carries_a_command('coalesce(tool_args, tool_input)') }}

    union all

    select
        commands.run_id,
        commands.source,
        'unread_command' as kind,
        commands.idx,
        '`' || left(commands.written, 30) || '`'
        || case when commands.is_indirect then ' in the code or script that it runs: ' else ': ' end
        || commands.unread as detail
    from {{ ref('shell_commands') }} as commands
    inner join calls on {{ same_step('commands', 'calls') }}
    where commands.unread is not null and calls.refused_by is null
),

numbered as (
    select
        *,
        row_number() over (partition by run_id, source, kind order by idx nulls last, detail nulls last) as nth,
        count(*) over (partition by run_id, source, kind) as occurrences
    from found
),

worded as (
    select
        *,
        nullif(concat_ws(
            ', ',
            'step ' || cast(idx as string),
            nullif({{ excerpt('detail', 120) }}, ''),
            'and ' || cast(nullif(occurrences - 1, 0) as string) || ' more'
        ), '') as place
    from numbered
    where nth = 1
)

select
    run_id,
    source,
    kind,
    {{ gap_rank() }} as gravity,
    {{ gap_wording('reason') }} || coalesce(' (' || place || ')', '') as reason,
    {{ gap_wording('remedy') }} as remedy
from worded
