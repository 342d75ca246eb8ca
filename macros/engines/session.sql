{# Where plain dbt finds the plane, and how its build starts and ends. On DuckDB, autopilot.warehouse.dbt_plugin answers.
   Spark loads no plugin, so there plain dbt builds every run, into a folder of its own. #}

{% macro find_plane() %}{{ return(adapter.dispatch('find_plane', 'autopilot')()) }}{% endmacro %}

{% macro duckdb__find_plane() %}
    {{ return(run_query("select getvariable('plane')").rows[0][0] if uses_store() else named_plane()) }}
{% endmacro %}

{% macro spark__find_plane() %}{{ return(spark_path(named_plane())) }}{% endmacro %}

{% macro spark_path(path) %}
    {{ return(path if path.startswith('/') or '://' in path else env_var('PWD') ~ '/' ~ path) }}
{% endmacro %}


{% macro begin_plain_build() %}{{ return(adapter.dispatch('begin_plain_build', 'autopilot')()) }}{% endmacro %}

{% macro duckdb__begin_plain_build() %}
    {{ return(fromjson(run_query('select autopilot_begin_build()').rows[0][0])) }}
{% endmacro %}

{% macro spark__begin_plain_build() %}
    {% set warehouse = env_var('AUTOPILOT_WAREHOUSE', '') or plane_location() ~ '/_warehouse' %}
    {{ return({'folder': spark_path(warehouse) ~ '/spark/', 'kept': {}, 'last_run_files': none}) }}
{% endmacro %}


{% macro end_plain_build(worked) %}{{ return(adapter.dispatch('end_plain_build', 'autopilot')(worked)) }}{% endmacro %}

{% macro duckdb__end_plain_build(worked) %}
    {% set note = run_query('select autopilot_end_build(' ~ worked ~ ')').rows[0][0] %}
    {% if note %}{% do log(note, info=true) %}{% endif %}
{% endmacro %}

{% macro spark__end_plain_build(worked) %}{% endmacro %}
