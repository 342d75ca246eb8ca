{# Whether a test run's output names a file, other than to say that it passed or does not exist. #}
{% macro blames_file(output, path) %}
    {% set passing_lines = '(?m)^(?:\\S+ PASSED\\b.*|\\S+ [.sx]+ *(?:\\[.*)?| *(?:PASS|PASSED|✓) .*'
        ~ '|ERROR: file or directory not found.*)$' %}
    {% set words = replace_matches(replace_matches(output, passing_lines), '[\\s/:\'"()\\[\\],]+', ' ') %}
    contains(' ' || {{ words }} || ' ', ' ' || {{ file_name(path) }} || ' ')
{% endmacro %}
