{% macro file_name(path) %}split_part({{ path }}, '/', -1){% endmacro %}


{# Whether two paths name one file. A log need not say which folder a relative path is in. #}
{% macro same_file(left, right) %}
    (
        {{ file_name(left) }} = {{ file_name(right) }} and (
            {{ left }} = {{ right }}
            or right({{ left }}, length({{ right }}) + 1) = '/' || {{ right }}
            or right({{ right }}, length({{ left }}) + 1) = '/' || {{ left }}
        )
    )
{% endmacro %}
