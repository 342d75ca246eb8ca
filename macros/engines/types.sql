{# Types are written as DuckDB spells them. #}

{% macro typed(expression, type) %}
    {{ return('cast(' ~ expression ~ ' as ' ~ adapter.dispatch('type_name', 'autopilot')(type) ~ ')') }}
{% endmacro %}

{% macro duckdb__type_name(type) %}{{ return(type) }}{% endmacro %}

{% macro spark__type_name(type) %}
    {% if type.endswith('[]') %}{{ return('array<' ~ spark__type_name(type[:-2]) ~ '>') }}{% endif %}
    {{ return(type.replace('varchar', 'string').replace('timestamptz', 'timestamp').replace('(', '<').replace(')',
        '>')) }}
{% endmacro %}


{# No rows, with these columns: a dict of name to type. #}
{% macro no_rows(columns) -%}
    select {% for name, type in columns.items() %}{{ typed('null', type) }} as {{ name }}{{ ', ' if not loop.last }}{% endfor %}
    where false
{%- endmacro %}


{% macro microseconds(timestamp) %}{{ return(adapter.dispatch('microseconds', 'autopilot')(timestamp)) }}{% endmacro %}

{% macro duckdb__microseconds(timestamp) %}{{ return('epoch_us(' ~ timestamp ~ ')') }}{% endmacro %}

{% macro spark__microseconds(timestamp) %}{{ return('unix_micros(' ~ timestamp ~ ')') }}{% endmacro %}


{# Contracts name DuckDB's types. On Spark, the test that compares the engines' marts stands in for them. #}
{% macro check_contract(sql) %}{{ return(adapter.dispatch('check_contract', 'autopilot')(sql)) }}{% endmacro %}

{% macro duckdb__check_contract(sql) %}{% do get_assert_columns_equivalent(sql) %}{% endmacro %}

{% macro spark__check_contract(sql) %}{% endmacro %}


{# A number that is equal for equal values. It differs between engines, so it is only ever compared. #}
{% macro fingerprint(values) %}{{ return(adapter.dispatch('fingerprint',
    'autopilot')(values | join(', '))) }}{% endmacro %}

{% macro duckdb__fingerprint(values) %}{{ return('hash(' ~ values ~ ')') }}{% endmacro %}

{% macro spark__fingerprint(values) %}{{ return('xxhash64(' ~ values ~ ')') }}{% endmacro %}
