{# Whether a test run `passed`, `failed` or is `unknown`.

   Most failing runs exit 0, because agents pipe them into `tail`, and passing runs often print words such as `Error`.
   So a runner's own summary comes first, and stray words count only where there is none. #}

{% macro test_outcome() %}
    case
        when refused_by is not null then 'unknown'
        when not tool_ok and not goes_on_after_test then 'failed'
        when {{ matches('test_output', any_line(failing_summaries())) }} then 'failed'
        -- The exit code is then that of a later command.
        when not tool_ok then case when {{ matches('test_output', any_line(ran_some_tests())) }}
            then 'passed' else 'failed' end
        when {{ matches('test_output', any_line(passing_summaries())) }}
            and not {{ matches('test_output', any_line(ran_no_tests())) }} then 'passed'
        when {{ matches('test_output', any_line(ran_some_tests())) }} then 'passed'
        when {{ matches('test_output', any_line(could_not_start())) }} then 'failed'
        when {{ matches('test_output', any_line(ran_no_tests())) }} then 'unknown'
        when {{ matches('test_output', '\\bFAILED\\b|' ~ closing_error()) }} then 'failed'
        when (runs_test_runner or not runs_test)
            and {{ matches('test_output', any_line(stray_failures())) }} then 'failed'
        when {{ matches('test_output', any_line(passing_words())) }} then 'passed'
        when tool_ok and not hides_exit_code then 'passed'
        else 'unknown'
    end
{% endmacro %}


{# A call's output without colours, the marks that a harness puts around it, or an error that Python
   reports and then ignores. #}
{% macro plain_output() %}
    coalesce({{ replace_matches(
        'tool_output', '\\x1b\\[[0-9;?]*[A-Za-z]|\\r|</?output(?:_tail)?>|\\(exit_code=\\d+\\)'
        ~ '|Error processing line \\d+ of (?s:.*?)Remainder of file ignored'
        ~ '|Exception ignored (?:in|on|while)[^\\n]*\\nTraceback[^\\n]*\\n(?:  [^\\n]*\\n)*+[^\\n]*'
    ) }}, '')
{% endmacro %}


{# A pattern for a line that starts like one of these, after any indent or prefix such as `[test:ci]` or `[INFO]`. #}
{% macro any_line(starts) %}
    {{ return('(?m)^(?:\\[[\\w:. -]+\\]|[\\w@/-]+:test:)?[ \\t]*(?:' ~ starts | join('|') ~ ')') }}
{% endmacro %}


{% macro closing_error() %}
    {{ return('(?:\\A|\\n)(?:E +)?[\\w.]*(?:Error|Exception|\\.exceptions\\.\\w+)\\b(?::[^\\n]*)?\\s*\\z'
        ~ '|Traceback \\(most recent call last\\):\\n(?:  [^\\n]*\\n)*+[^\\n]*(?:\\n[^\\n]+){0,2}\\s*\\z'
        ~ '|\\nNode\\.js v[\\d.]+\\s*\\z') }}
{% endmacro %}
