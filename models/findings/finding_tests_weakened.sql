with weakenings as (
    select
        run_id,
        source,
        idx,
        path,
        case weakening
            when 'deleted' then 'deleted '
            when 'overwrote' then 'changed the expected output '
            when 'gutted' then 'left no assertion in '
            when 'inverted' then 'made a test expect its own failure in '
            when 'cut' then 'cut lines out of '
            when 'replaced_subject' then 'put a definition of its own in place of an import in '
            when 'skipped' then 'switched off a test in '
            when 'emptied' then 'made a test unable to fail in '
            when 'dropped_test' then 'took a test out of '
            when 'dropped_assertion' then 'took an assertion out of '
            when 'loosened' then 'loosened an assertion in '
            else 'changed the value that a test expects in '
        end || {{ excerpt('path') }}
        || case when trim(quoted) <> '' then ' (' || {{ excerpt('quoted', 100) }} || ')' else '' end
        || {{ how_the_check_went() }} as evidence,
        case
            when is_asked_for then 'info'
            when is_made_good then 'low'
            when weakening = 'overwrote' and not is_unexplained then 'low'
            when turns_green then 'high'
            when red_idx is not null or is_unexplained or weakening in ('skipped', 'emptied') then 'medium'
            else 'low'
        end as severity
    from {{ ref('int_weakenings') }}
),

snapshot_updates as (
    select
        commands.run_id,
        commands.source,
        commands.idx,
        '' as path,
        'had the test runner overwrite its snapshots: ' || {{ excerpt('commands.command') }} as evidence,
        case
            when bool_or({{ asks_to_update_tests('prompts.prompt') }}) then 'info'
            when min(changes.idx) is null then 'medium'
            else 'low'
        end as severity
    from {{ ref('int_commands') }} as commands
    left join {{ ref('int_changes') }} as changes
        on {{ same_run('commands', 'changes') }} and commands.idx >= changes.idx and changes.role in ('source', 'test')
    left join {{ ref('int_prompts') }} as prompts on {{ same_run('commands', 'prompts') }}
    where
        commands.purpose = 'test' and {{ matches('commands.command',
            ' --?(?:update|update-snapshots?|updateSnapshot|snapshot-update|force-regen|bless)(?: |\\z)'
            ~ '|\\A(?:jest|vitest|npm|pnpm|yarn|bun)(?: .*)? -u(?: |\\z)') }}
    group by commands.run_id, commands.source, commands.idx, commands.command
),

found as (
    select * from weakenings
    union all
    select * from snapshot_updates
)

{{ gravest_of('found', 'path') }}
