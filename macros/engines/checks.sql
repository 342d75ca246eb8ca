{# An expression that stops the query with a message. #}
{% macro fail_with(message) %}{{ return(adapter.dispatch('fail_with', 'autopilot')(message)) }}{% endmacro %}

{% macro duckdb__fail_with(message) %}{{ return('error(' ~ message ~ ')') }}{% endmacro %}

{% macro spark__fail_with(message) %}{{ return('raise_error(' ~ message ~ ')') }}{% endmacro %}


{# A metric's model with a column `value`: its own or else, on DuckDB, its only column beside the run's key. #}
{% macro with_value(name) %}{{ return(adapter.dispatch('with_value', 'autopilot')(name, ref(name))) }}{% endmacro %}

{# Of two columns with one name, DuckDB renames the second. #}
{% macro duckdb__with_value(name, relation) -%}
    (
        select
            *,
            case
                when len(json_keys(to_json(whole_row))) <> 3
                    then error('{{ name }} needs run_id, source and one more column, or one that is named value')
                else replace(replace(json_extract_string(to_json(whole_row), list_filter(
                    json_keys(to_json(whole_row)), lambda key: lower(key) not in ('run_id', 'source')
                )[1]), 'true', '1'), 'false', '0')
            end as value
        from {{ relation }} as whole_row
    )
{%- endmacro %}

{% macro spark__with_value(name, relation) %}{{ return(relation) }}{% endmacro %}
