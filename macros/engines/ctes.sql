{# After `name as`: a CTE that is read twice and must be computed once. Spark decides that for itself. #}
{% macro computed_once() %}{{ return(adapter.dispatch('computed_once', 'autopilot')()) }}{% endmacro %}

{% macro duckdb__computed_once() %}materialized{% endmacro %}

{% macro spark__computed_once() %}{% endmacro %}


{# In a select list: every column but these. #}
{% macro all_but(columns) %}{{ return(adapter.dispatch('all_but', 'autopilot')(columns | join(', '))) }}{% endmacro %}

{% macro duckdb__all_but(columns) %}{{ return('* exclude (' ~ columns ~ ')') }}{% endmacro %}

{% macro spark__all_but(columns) %}{{ return('* except (' ~ columns ~ ')') }}{% endmacro %}
