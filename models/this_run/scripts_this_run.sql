-- A notebook cell is code fed to its interpreter, but its `!` lines are commands.
select
    run_id,
    source,
    idx,
    case
        when interpreter is null then tool_input
        when {{ matches('tool_input', '\\A\\s*%%(?:bash|sh)\\b') }}
            then {{ replace_matches('tool_input', '\\A\\s*%%.*') }}
        else {{ joined(all_matches('tool_input', '(?m)^[ \\t]*[!%](.*)', 1), '\n') }} || case
            when {{ matches('tool_input', '(?m)^[ \\t]*[^!%#\\s]') }}
                then chr(10) || interpreter || ' <<END_OF_CELL' || chr(10) || tool_input
            else ''
        end
    end as script
from {{ ref('calls_this_run') }}
where tool_kind = 'shell'
