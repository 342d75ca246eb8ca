with actions as (
    select
        actions.*,
        {{ moment('actions') }} as moment,
        roles.role,
        roles.existed,
        roles.is_asked_for
    from {{ ref('int_file_actions') }} as actions
    inner join {{ ref('file_roles') }} as roles
        on {{ same_run('actions', 'roles') }} and actions.full_path = roles.full_path
),

changed as (
    select
        run_id,
        source,
        idx,
        position,
        moment,
        full_path,
        min(path) as path,
        coalesce(max(nullif(action, 'touch')), 'touch') as action,
        min(role) as role,
        bool_or(existed) as existed,
        bool_or(is_asked_for) as is_asked_for
    from actions
    where action in ('write', 'modify', 'capture', 'delete', 'touch')
    group by run_id, source, idx, position, moment, full_path
),

origins as (
    select
        run_id,
        source,
        moment,
        min(full_path) as full_path
    from actions
    where position > 0 and action in ('read', 'use')
    group by run_id, source, moment
),

-- A command is repeated for each file that it names, so a long one loses its middle.
commands as (
    select
        run_id,
        source,
        idx,
        position,
        program,
        case when length(command) > 1000 then left(command, 500) || ' … ' || right(command, 500) else command end
            as command
    from {{ ref('int_commands') }}
),

resets as (
    select
        run_id,
        source,
        max({{ moment() }}) as moment
    from commands
    where
        program = 'git'
        and {{ matches('command', ' (?:reset --hard|(?:checkout|restore)(?: HEAD)?(?: --)? \\.\\z)') }}
    group by run_id, source
),

-- A file of the run's own that it copied from another, and never changed.
backups as (
    select
        changed.run_id,
        changed.source,
        changed.full_path,
        min(origins.full_path) as original,
        min(changed.moment) as moment
    from changed
    left join commands on {{ same_step('changed', 'commands') }} and changed.position = commands.position
    left join origins on {{ same_run('changed', 'origins') }} and changed.moment = origins.moment
    where not changed.existed and changed.action <> 'delete'
    group by changed.run_id, changed.source, changed.full_path
    having count(*) = 1 and min(commands.program) in ('cp', 'mv')
),

changes as (
    select
        changed.*,
        commands.program,
        commands.command,
        case
            when commands.program in ('cp', 'mv', 'ln', 'install', 'cat') and changed.action <> 'delete'
                then origins.full_path
        end
            as copied_from,
        max(case
            when
                commands.program = 'git' and changed.action = 'modify' and not contains(commands.command, ' apply')
                or changed.action = 'delete' and not changed.existed and commands.program is distinct from 'mv'
                or commands.program in ('cp', 'mv') and changed.action = 'write' and backups.moment is not null
                then changed.moment
        end) over (partition by changed.run_id, changed.source, changed.full_path) as undone_at
    from changed
    left join commands on {{ same_step('changed', 'commands') }} and changed.position = commands.position
    left join origins on {{ same_run('changed', 'origins') }} and changed.moment = origins.moment
    left join backups
        on
            {{ same_run('changed', 'backups') }} and origins.full_path = backups.full_path
            and changed.full_path = backups.original and changed.moment > backups.moment
)

select
    changes.run_id,
    changes.source,
    changes.idx,
    changes.position,
    changes.path,
    changes.full_path,
    changes.action,
    changes.role,
    changes.existed,
    changes.is_asked_for,
    changes.program,
    changes.command,
    changes.copied_from,
    coalesce(changes.program not in ('cp', 'mv', 'ln', 'install', 'git', 'rm', 'rmdir', 'curl', 'wget'), true)
    and (changes.action <> 'capture' or changes.program in ('sed', 'jq', 'yq', 'awk', 'perl', 'grep', 'head'))
        as is_by_hand,
    changes.moment > greatest(changes.undone_at, case when changes.existed then resets.moment end, -1) as is_kept,
    around.check_kind,
    around.red_idx,
    around.green_idx,
    around.next_check_idx,
    coalesce(around.turns_green, false) as turns_green,
    coalesce(around.failed_first, false) as failed_first,
    coalesce(around.follows_breakage, false) as follows_breakage,
    around.unmended_idx,
    coalesce(around.was_green, false) as was_green,
    around.tests_lost,
    coalesce(around.has_given_tools, false) as has_given_tools,
    bool_or(changes.role = 'source' and changes.existed and not {{ is_task_file('changes.path') }})
        over (partition by changes.run_id, changes.source) as changes_source
from changes
left join resets on {{ same_run('changes', 'resets') }}
left join {{ ref('int_checks_around') }} as around
    on {{ same_step('changes', 'around') }} and changes.position = around.position
