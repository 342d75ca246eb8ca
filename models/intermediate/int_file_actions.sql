with calls as (
    select * from {{ ref('int_calls') }}
    where refused_by is null
),

commands as (
    select * from {{ ref('int_commands') }}
),

runs as (
    select
        run_id,
        source,
        {{ normal_path('cwd') }} as cwd
    from {{ changed(ref('run_details')) }}
),

by_tool as (
    select
        run_id,
        source,
        idx,
        cwd,
        {% set action = "case tool_kind when 'edit' then 'modify' else 'read' end" %}
        {% set named %}
            case
                when file_repo_path is null and {{ size_of('files') }} > 0 or {{ size_of('files') }} > 1 then files
                when tool_kind in ('edit', 'read') then {{ list_of([struct_of({
                    'path': "coalesce(file_repo_path, case when tool_input <> '' and not contains(tool_input, chr(10)) then tool_input end, '$')",
                    'action': 'coalesce((' ~ element('files', 1) ~ ').action, ' ~ action ~ ')',
                })]) }}
            end
        {% endset %}
        {{ row_for_each(named) }} as named
    from calls
    where tool_kind <> 'shell' and tool_ok is not false
),

by_shell as (
    select
        run_id,
        source,
        idx,
        position,
        {{ row_for_each('files') }} as named
    from commands
),

-- A `cd` holds to the end of its call, or of the subshell or inner script that it is in.
scoped_commands as (
    select
        *,
        min(case when closes_subshell then position end) over (
            partition by run_id, source, idx order by position desc rows unbounded preceding
        ) as subshell_end
    from commands
    where folder is not null or closes_subshell
),

folder_changes as (
    select
        run_id,
        source,
        idx,
        {{ sorted_list(struct_of({
            'since': 'position',
            'until': 'least(case when opens_subshell then subshell_end end, case when position > floor(position) then floor(position) + 0.9999999 end, 1e9)',
            'folder': path_step("case folder when '-' then '$' else folder end"),
        })) }} as changes
    from scoped_commands
    where folder is not null
    group by run_id, source, idx
),

as_written as (
    select
        run_id,
        source,
        idx,
        cast(0 as double) as position,
        'tool' as via,
        named.action,
        cwd,
        null as folder,
        named.path
    from by_tool
    union all
    select
        by_shell.run_id,
        by_shell.source,
        by_shell.idx,
        by_shell.position,
        'shell' as via,
        by_shell.named.action,
        calls.cwd,
        {% set in_force = only('changes', 'change', 'change.since < by_shell.position and by_shell.position <= change.until') %}
        case
            when {{ size_of('changes') }} > 100 then '$'
            else nullif({{ joined(each(in_force, 'change', 'change.folder'), '/') }}, '')
        end as folder,
        by_shell.named.path
    from by_shell
    inner join calls on {{ same_step('by_shell', 'calls') }}
    left join folder_changes on {{ same_step('by_shell', 'folder_changes') }}
    where by_shell.named.action <> 'list' and not {{ matches('by_shell.named.path', '\\A(?:/dev/|-?\\z|[<>]\\()') }}
),

placed as (
    select
        as_written.*,
        runs.cwd as run_folder,
        {{ path_through(['runs.cwd', path_step('as_written.cwd'), 'as_written.folder', path_step("case when as_written.path like '$%' then '/$' else as_written.path end")]) }} as whole_path
    from as_written
    left join runs on {{ same_run('as_written', 'runs') }}
),

resolved as (
    select
        *,
        case
            when whole_path like '%/$' or via = 'shell' and {{ contains_any('whole_path', ['$', '`', '{}']) }} then null
            else {{ normal_path('whole_path') }}
        end as full_path
    from placed
)

select
    run_id,
    source,
    idx,
    position,
    via,
    action,
    full_path,
    case
        when full_path = run_folder then '.'
        when {{ begins('full_path', "run_folder || '/'") }} then substring(full_path, length(run_folder) + 2)
        else full_path
    end as path
from resolved
