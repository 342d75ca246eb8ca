{# Resolving paths, as text. #}

{# Joins steps such as a folder, a `cd` and a file's name. An absolute step starts again, and a null one is skipped. #}
{% macro path_through(steps) %}
    split_part(concat_ws('/', {{ steps | join(', ') }}), chr(1), -1)
{% endmacro %}


{% macro path_step(path) -%}
    case when {{ path }} like '/%' or {{ path }} like '~%' then chr(1) || {{ path }} else {{ path }} end
{%- endmacro %}


{# Without `.`, `..` and doubled slashes. Null if it goes up and down more than can be followed. #}
{% macro normal_path(path) %}
    {% set down_and_up = '/(?:[^/.][^/]*|\\.[^/.][^/]*|\\.\\.[^/]+)/\\.\\./' %}
    {% set steps = namespace(text=replace_matches("'/' || " ~ path ~ " || '/'", '/(?:\\.?/)++', '/')) %}
    {% for _ in range(8) %}{% set steps.text = replace_matches(steps.text, down_and_up, '/') %}{% endfor %}
    {% set resolved %}
        case
            when {{ matches('resolved', down_and_up) }} then null
            when {{ path }} like '/%' then '/' || {{ replace_matches('resolved', '(?:\\A/(?:\\.\\./)*+|/\\z)') }}
            else coalesce(nullif({{ replace_matches('resolved', '(?:\\A/|/\\z)') }}, ''), '.')
        end
    {% endset %}
    case
        when {{ path }} is null or not ({{ contains_any(path, ['/.', '//']) }} or {{ path }} like '.%'
            or {{ path }} like '%/') then {{ path }}
        when not contains({{ path }}, '..') and {{ matches(path, '[^./]') }}
            then {{ replace_matches(path, '(?:\\A(?:\\./+)++|(?:/\\.?)++\\z|(/)(?:\\.?/)++)', '\\1') }}
        else {{ let({'resolved': steps.text}, resolved) }}
    end
{% endmacro %}


{# The paths that the first `{a,b}` in a path stands for. #}
{% macro brace_choices(path) %}
    {% set braces = '\\A([^{]*)\\{([^{}]*)\\}(.*)' %}
    {{ each(
        split_on(first_match(path, braces, 2), ','),
        'choice', first_match(path, braces, 1) ~ ' || choice || ' ~ first_match(path, braces, 3)
    ) }}
{% endmacro %}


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
