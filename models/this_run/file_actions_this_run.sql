with calls as (
    select * from {{ ref('steps_this_run') }}
    where refused_by is null
),

runs as (
    select
        run_id,
        source,
        {{ normal_path('cwd') }} as folder
    from {{ ref('run_details_this_run') }}
),

by_tool as (
    select
        run_id,
        source,
        idx,
        -- A path in the repository does not start from the call's folder.
        case when file_repo_path is null then cwd end as cwd,
        {{ row_for_each(tool_files()) }} as named
    from calls
    -- A script of Codex's is a shell call, and may call file tools too.
    where case when tool_kind = 'shell' then {{ size_of('files') }} > 0 else tool_ok is not false end
),

by_shell as (
    select
        run_id,
        source,
        idx,
        position,
        {{ row_for_each('files') }} as named
    from {{ ref('commands_this_run') }}
),

{% set in_force = only('moves.changes', 'change', 'change.since < position and position <= change.until') %}
as_written as (
    select
        run_id,
        source,
        idx,
        cast(0 as double) as position,
        'tool' as via,
        named.action,
        cwd,
        null as changed_folder,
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
        case
            when moves.idx is null then null
            when moves.changes is null then '$'
            else nullif({{ joined(each(in_force, 'change', 'change.folder'), '/') }}, '')
        end as changed_folder,
        by_shell.named.path
    from by_shell
    inner join calls on {{ same_step('by_shell', 'calls') }}
    left join {{ ref('folder_changes_this_run') }} as moves on {{ same_step('by_shell', 'moves') }}
    where by_shell.named.action <> 'list' and not {{ matches('by_shell.named.path', '\\A(?:/dev/|-?\\z|[<>]\\()') }}
),

call_bindings as (
    select
        run_id,
        source,
        idx,
        {{ first_items(variable_bindings('left(tool_input, 20000)'), 101) }} as bindings,
        length(tool_input) > 20000 as is_long
    from calls
    where exists (
        select 1 from by_shell
        where {{ same_step('by_shell', 'calls') }} and by_shell.named.path like '%$_%'
    )
),

with_variables as (
    select
        as_written.*,
        call_bindings.bindings,
        call_bindings.is_long
    from as_written
    inner join call_bindings on {{ same_step('as_written', 'call_bindings') }}
    where as_written.via = 'shell' and as_written.path like '%$_%'
),

told_once as (
    select
        {{ all_but(['path']) }},
        {{ with_first_variable_told('path', 'bindings') }} as path
    from with_variables
),

told as (
    select
        {{ all_but(['bindings', 'is_long', 'path']) }},
        case
            when is_long or {{ size_of('bindings') }} > 100 then '$'
            else {{ with_usual_values(with_first_variable_told('path', 'bindings')) }}
        end as path
    from told_once
    union all
    select * from as_written
    where via <> 'shell' or path not like '%$_%'
),

placed as (
    select
        as_written.*,
        runs.folder as run_folder,
        {{ path_through([
            'runs.folder', path_step('as_written.cwd'), 'as_written.changed_folder', path_step('as_written.path'),
        ]) }} as whole_path
    from told as as_written
    left join runs on {{ same_run('as_written', 'runs') }}
),

resolved as (
    select
        *,
        case when action = 'rewrite' and path like '%/' then '/' else '' end as folder_mark,
        case
            when path = '$' or via = 'shell' and {{ contains_any('whole_path', ['$', '`', '{}']) }} then null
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
    end || folder_mark as path
from resolved
