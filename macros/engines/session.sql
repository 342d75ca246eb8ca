{# Where plain dbt finds the plane, and how its build starts and ends. On DuckDB, autopilot.warehouse.dbt_plugin answers.
   A session of Spark's runs no Python model by itself, so there only `autopilot build` can build. #}

{% macro find_plane() %}
    {{ return(run_query("select getvariable('plane')").rows[0][0] if uses_store() and target.type == 'duckdb'
        else named_plane()) }}
{% endmacro %}


{% macro begin_plain_build() %}
    {% if target.type == 'spark' %}
        {% do exceptions.raise_compiler_error('On Spark, build with `autopilot build --target spark`.') %}
    {% endif %}
    {{ return(fromjson(run_query('select autopilot_begin_build()').rows[0][0])) }}
{% endmacro %}


{% macro end_plain_build(worked) %}
    {% set note = run_query('select autopilot_end_build(' ~ worked ~ ')').rows[0][0] %}
    {% if note %}{% do log(note, info=true) %}{% endif %}
{% endmacro %}


{# A line of Python that lets SQL read a Python model's `rows` by a name. #}
{% macro name_rows(name) %}{{ return(adapter.dispatch('name_rows', 'autopilot')(name)) }}{% endmacro %}
{% macro duckdb__name_rows(name) %}session.register('{{ name }}', rows){% endmacro %}
{% macro spark__name_rows(name) %}rows.createOrReplaceTempView('{{ name }}'){% endmacro %}
