{# Resolving paths, as text. #}

{# Joins steps such as a folder, a `cd` and a file's name. An absolute step starts again, and a null one is skipped. #}
{% macro path_through(steps) %}
    {{ replace_matches("concat_ws('/', " ~ steps | join(', ') ~ ')', '(?s)\\A.*\\x01') }}
{% endmacro %}


{% macro path_step(path) -%}
    case when left({{ path }}, 1) in ('/', '~') then chr(1) || {{ path }} else {{ path }} end
{%- endmacro %}


{# Without `.`, `..` and doubled slashes. Null if it goes up and down more than can be followed. #}
{% macro normal_path(path) %}
    {% set down_and_up = '/(?:[^/.][^/]*+|\\.[^/.][^/]*+|\\.\\.[^/]++)/\\.\\./' %}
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
        when not {{ matches(path, '(?:\\A|/)\\.\\.?(?:/|\\z)|//|./\\z') }} then {{ path }}
        else {{ element(each(list_of([steps.text]), 'resolved', resolved), 1) }}
    end
{% endmacro %}


{% macro file_name(path) %}split_part({{ path }}, '/', -1){% endmacro %}
