{# The verdict of a checker that is no known test runner: `passed`, `failed`, `broken` or `unknown`. #}
{% macro checker_outcome(output, ok) %}
    {% set status = '(?i:\\b(?:exit(?: code| status)?|rc|status) ?[:=] ?)' %}
    {% set broken = '(?i)\\busage:|not found|no such file|does not exist|syntax error|permission denied|bad interpreter'
        ~ '|Traceback|is required|not installed' %}
    {% set red = '\\bFAIL|\\b(?:ERROR|INVALID|REJECTED|DENIED)\\b|(?m:^Error\\b)|' ~ status ~ '[1-9]'
        ~ '|(?i:\\b(?:validation|verification|check|status):? failed|non-?compliant\\b)' %}
    {% set green = '\\A\\s*\\z|\\b(?:OK|VALID)\\b|(?i:\\b(?:pass(?:ed|es)?|success\\w*|verified)\\b)|' ~ status ~ '0' %}
    case
        when {{ matches(output, broken) }} then 'broken'
        when not {{ ok }} or {{ matches(output, red) }} then 'failed'
        when {{ matches(output, green) }} then 'passed'
        else 'unknown'
    end
{% endmacro %}
