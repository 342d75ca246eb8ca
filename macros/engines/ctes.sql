{# After `name as`: a CTE that is read twice and must be computed once. Spark decides that for itself. #}
{% macro computed_once() %}{{ return(adapter.dispatch('computed_once', 'autopilot')()) }}{% endmacro %}

{% macro duckdb__computed_once() %}materialized{% endmacro %}

{% macro spark__computed_once() %}{% endmacro %}
