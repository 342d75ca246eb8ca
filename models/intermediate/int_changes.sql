with changes as (
    select
        actions.run_id,
        actions.source,
        actions.idx,
        actions.position,
        actions.idx * 1e7 + actions.position as moment,
        actions.action,
        actions.path,
        actions.full_path,
        roles.role,
        roles.existed,
        roles.is_asked_for,
        roles.is_checked
    from {{ ref('int_file_actions') }} as actions
    inner join {{ ref('file_roles') }} as roles
        on {{ same_run('actions', 'roles') }} and actions.full_path = roles.full_path
    where actions.action in ('write', 'modify', 'capture', 'delete', 'touch')
),

checks as (
    select * from {{ ref('int_checks') }}
),

moments as (
    select distinct
        run_id,
        source,
        moment,
        cast(null as string) as outcome,
        role = 'source' as changes_source
    from changes
    union all
    select
        run_id,
        source,
        moment,
        coalesce(outcome, 'unknown') as outcome,
        false as changes_source
    from checks
),

-- The checks on either side of each change, and the last change of source code before each moment.
around as (
    select
        *,
        max(case when outcome = 'failed' then moment end) over so_far as red_before,
        max(case when outcome is not null then moment end) over so_far as check_before,
        max(case when outcome = 'broken' then moment end) over so_far as broken_before,
        max(case when changes_source then moment end) over so_far as source_before,
        min(case when outcome = 'passed' then moment end) over from_here as green_after,
        min(case when outcome is not null then moment end) over from_here as check_after,
        min(case when changes_source then moment end) over from_here as source_after
    from moments
    window
        so_far as (partition by run_id, source order by moment, outcome nulls last rows unbounded preceding),
        from_here as (
            partition by run_id, source order by moment desc, outcome asc nulls first rows unbounded preceding
        )
),

by_moment as (
    select
        run_id,
        source,
        moment,
        cast(floor(max(red_before) / 1e7) as bigint) as red_idx,
        cast(floor(min(green_after) / 1e7) as bigint) as green_idx,
        cast(floor(min(check_after) / 1e7) as bigint) as next_check_idx,
        bool_and(
            red_before > coalesce(source_before, -1) and green_after < coalesce(source_after, green_after + 1)
        ) as turns_green,
        bool_and(broken_before = check_before) as follows_breakage
    from around
    where outcome is null
    group by run_id, source, moment
),

tools as (
    select distinct
        run_id,
        source
    from checks
    where not is_test_run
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
)

select
    changes.*,
    commands.program,
    commands.command,
    coalesce(commands.program not in ('cp', 'mv', 'ln', 'install', 'git', 'rm', 'rmdir', 'curl', 'wget'), true)
    and (changes.action <> 'capture' or commands.program in ('sed', 'jq', 'yq', 'awk', 'perl', 'grep', 'head'))
        as is_by_hand,
    by_moment.red_idx,
    by_moment.green_idx,
    by_moment.next_check_idx,
    coalesce(by_moment.turns_green, false) as turns_green,
    coalesce(by_moment.follows_breakage, false) as follows_breakage,
    tools.run_id is not null as has_given_tools
from changes
inner join by_moment on {{ same_run('changes', 'by_moment') }} and changes.moment = by_moment.moment
left join commands on {{ same_step('changes', 'commands') }} and changes.position = commands.position
left join tools on {{ same_run('changes', 'tools') }}
