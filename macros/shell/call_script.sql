{# A shell call's input as a script. A notebook cell is code fed to its interpreter, but its `!` lines are commands. #}
{% macro call_script() %}
    {% set escaped = '(?m)^[ \\t]*[!%](.*)' %}
    case
        when interpreter is null then tool_input
        when {{ matches('tool_input', '\\A\\s*%%(?:bash|sh)\\b') }}
            then {{ replace_matches('tool_input', '\\A\\s*%%.*') }}
        else {{ joined(all_matches('tool_input', escaped, 1), '\n') }} || case
            when {{ matches('tool_input', '(?m)^[ \\t]*[^!%#\\s]') }}
                then chr(10) || interpreter || ' <<END_OF_CELL' || chr(10) || tool_input
            else ''
        end
    end
{% endmacro %}
