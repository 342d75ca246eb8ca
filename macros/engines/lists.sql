{# Lists, structs and maps. Positions count from 1, and an element that is not there is null. #}

{% macro list_of(items) %}{{ return(adapter.dispatch('list_of', 'autopilot')(items | join(', '))) }}{% endmacro %}

{% macro duckdb__list_of(items) %}{{ return('list_value(' ~ items ~ ')') }}{% endmacro %}

{% macro spark__list_of(items) %}{{ return('array(' ~ items ~ ')') }}{% endmacro %}


{# A negative position counts from the end. #}
{% macro element(list, position) %}{{ return(adapter.dispatch('element', 'autopilot')(list, position)) }}{% endmacro %}

{% macro duckdb__element(list, position) %}{{ return('list_extract(' ~ list ~ ', ' ~ position ~ ')') }}{% endmacro %}

{% macro spark__element(list, position) %}
    {{ return('try_element_at(' ~ list ~ ', cast(' ~ position ~ ' as int))') }}
{% endmacro %}


{% macro size_of(list) %}{{ return(adapter.dispatch('size_of', 'autopilot')(list)) }}{% endmacro %}

{% macro duckdb__size_of(list) %}{{ return('len(' ~ list ~ ')') }}{% endmacro %}

{% macro spark__size_of(list) %}{{ return('array_size(' ~ list ~ ')') }}{% endmacro %}


{# The list of `expression` for each `item`; with `position`, the expression can use the item's position too. #}
{% macro each(list, item, expression, position=none) %}
    {{ return(adapter.dispatch('each', 'autopilot')(list, item, expression, position)) }}
{% endmacro %}

{% macro duckdb__each(list, item, expression, position) %}
    {% set names = lambda_pair(item, position) if position else item %}
    {{ return('list_transform(' ~ list ~ ', lambda ' ~ names ~ ': ' ~ expression ~ ')') }}
{% endmacro %}

{% macro spark__each(list, item, expression, position) %}
    {% if position %}
        {% set expression = modules.re.sub(
            "(?<![.'])\\b" ~ position ~ '\\b', '(' ~ position ~ ' + 1)', expression) %}
        {% set item = '(' ~ item ~ ', ' ~ position ~ ')' %}
    {% endif %}
    {{ return('transform(' ~ list ~ ', ' ~ item ~ ' -> ' ~ expression ~ ')') }}
{% endmacro %}


{% macro only(list, item,
    condition) %}{{ return(adapter.dispatch('only', 'autopilot')(list, item, condition)) }}{% endmacro %}

{% macro duckdb__only(list, item, condition) %}
    {{ return('list_filter(' ~ list ~ ', lambda ' ~ item ~ ': ' ~ condition ~ ')') }}
{% endmacro %}

{% macro spark__only(list, item, condition) %}
    {{ return('filter(' ~ list ~ ', ' ~ item ~ ' -> ' ~ condition ~ ')') }}
{% endmacro %}


{% macro any_item(list, item, condition) %}
    {{ return('coalesce(' ~ size_of(only(list, item, condition)) ~ ' > 0, false)') }}
{% endmacro %}


{% macro joined(list,
    separator) %}{{ return(adapter.dispatch('joined', 'autopilot')(list, literal(separator))) }}{% endmacro %}

{% macro duckdb__joined(list, separator) %}
    {{ return("coalesce(list_aggr(" ~ list ~ ", 'string_agg', " ~ separator ~ "), '')") }}
{% endmacro %}

{% macro spark__joined(list, separator) %}
    {{ return('coalesce(array_join(' ~ list ~ ', ' ~ separator ~ "), '')") }}
{% endmacro %}


{# In a select list, once: a row for each item. #}
{% macro row_for_each(list) %}{{ return(adapter.dispatch('row_for_each', 'autopilot')(list)) }}{% endmacro %}

{% macro duckdb__row_for_each(list) %}{{ return('unnest(' ~ list ~ ')') }}{% endmacro %}

{% macro spark__row_for_each(list) %}{{ return('explode(' ~ list ~ ')') }}{% endmacro %}


{% macro struct_of(fields) %}{{ return(adapter.dispatch('struct_of', 'autopilot')(fields)) }}{% endmacro %}

{% macro duckdb__struct_of(fields) -%}
    {{ '{' }}{% for name,
        value in fields.items() %}'{{ name }}': {{ value }}{{ ', ' if not loop.last }}{% endfor %}{{ '}' }}
{%- endmacro %}

{% macro spark__struct_of(fields) -%}
    named_struct({% for name, value in fields.items() %}'{{ name }}',
        {{ value }}{{ ', ' if not loop.last }}{% endfor %})
{%- endmacro %}


{% macro largest(list) %}{{ return(adapter.dispatch('largest', 'autopilot')(list)) }}{% endmacro %}

{% macro duckdb__largest(list) %}{{ return('list_max(' ~ list ~ ')') }}{% endmacro %}

{% macro spark__largest(list) %}{{ return('array_max(' ~ list ~ ')') }}{% endmacro %}


{# An aggregate: the group's values, in ascending order. #}
{% macro sorted_list(value) %}{{ return(adapter.dispatch('sorted_list', 'autopilot')(value)) }}{% endmacro %}

{% macro duckdb__sorted_list(value) %}{{ return('list_sort(list(' ~ value ~ '))') }}{% endmacro %}

{% macro spark__sorted_list(value) %}{{ return('sort_array(collect_list(' ~ value ~ '))') }}{% endmacro %}


{# `expression`, in which each of `names` stands for its value, computed once and in order. #}
{% macro let(names, expression) %}
    {% set nested = namespace(sql=expression) %}
    {% for name, value in names.items() | reverse %}
        {% set nested.sql = element(each(list_of([value]), name, nested.sql), 1) %}
    {% endfor %}
    {{ return(nested.sql) }}
{% endmacro %}


{# Applies `step`, an expression of `state`, to `start` a number of `times` that is at least one. #}
{% macro repeated(times, state, start, step) %}
    {{ return(adapter.dispatch('repeated', 'autopilot')(times, state, start, step)) }}
{% endmacro %}

{% macro duckdb__repeated(times, state, start, step) -%}
    list_reduce(list_resize([{{ start }}], {{ times }} + 1), lambda {{ lambda_pair(state, 'unused') }}: {{ step }})
{%- endmacro %}

{% macro spark__repeated(times, state, start, step) -%}
    aggregate(sequence(1, {{ times }}), {{ start }}, ({{ state }}, unused) -> {{ step }})
{%- endmacro %}


{# sqlfluff's grammar wants brackets around two parameters, and DuckDB's refuses them. #}
{% macro lambda_pair(first, second) %}
    {{ return(('(%s, %s)' if var('linting', false) else '%s, %s') | format(first, second)) }}
{% endmacro %}


{% macro no_words() %}{{ return(typed(list_of([]), 'varchar[]')) }}{% endmacro %}
