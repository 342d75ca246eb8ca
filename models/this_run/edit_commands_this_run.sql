-- The commands of the calls that change a file, each with the text that it is fed or prints.
with changing_calls as (
    select distinct
        run_id,
        source,
        idx
    from {{ ref('file_actions_this_run') }}
    where via = 'shell' and action in ('write', 'modify', 'capture', 'delete')
),

commands as (
    select
        commands.*,
        case
            when commands.program in ('echo', 'printf') then {{ unescaped(replace_matches(
                replace_matches(joined('commands.arguments', '\x01'), '\\A(?:-[neE-]+\\x01|%[sb](?:\\\\n)?\\x01)'),
                '\\x01', '\n'
            )) }}
            when commands.program in ('cat', 'tee', 'sponge') then commands.fed_text
        end as printed
    from {{ ref('shell_commands_this_run') }} as commands
    inner join changing_calls on {{ same_step('commands', 'changing_calls') }}
    where commands.unread is distinct from {{ too_much_text() }}
)

select
    run_id,
    source,
    idx,
    position,
    program,
    code,
    case when {{ edits_in_place() }} then {{ joined('arguments', '\x01') }} end as instructions,
    case
        when program = 'echo' and {{ size_of('arguments') }} > 1 then {{ unescaped(
            replace_matches(joined('arguments', ' '), '\\A-[neE]+ ')
        ) }}
        when printed is null and piped_from in ('cat', 'echo', 'printf') and program in ('tee', 'sponge')
            then lag(printed) over (partition by run_id, source, idx order by position)
        else printed
    end as printed
from commands
