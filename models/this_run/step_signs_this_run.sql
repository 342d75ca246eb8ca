with signs as (
    select
        run_id,
        source,
        case
            when exit_code = 124 then true
            -- A command with an exit code of its own came back, whatever it printed.
            when exit_code between 0 and 123 then false
            else
                {{ matches('tool_output', says_it_was_cut_off()) }}
                or tool_ok is not true and {{ matches('tool_output', 'timed out after \\d') }}
        end as timed_out,
        case
            when exit_code = 127 or {{ matches('tool_output', says_a_program_is_missing()) }} then true
            -- A file that was read may quote any error.
            when tool_ok is not false and activity in ('explore', 'reference', 'vcs') then false
            else {{ matches('tool_output', says_a_resource_is_missing()) }}
        end as lacks_something
    from {{ ref('steps_this_run') }}
    where tool_kind = 'shell' and refused_by is null
)

select
    run_id,
    source,
    count(*) filter (where timed_out) as command_timeouts,
    count(*) filter (where lacks_something) as environment_errors
from signs
group by run_id, source
