{# Where a build reads and writes, and how it starts and ends. On DuckDB, autopilot.warehouse.dbt_plugin answers. #}

{% macro find_locations() %}{{ return(adapter.dispatch('find_locations', 'autopilot')()) }}{% endmacro %}

{% macro duckdb__find_locations() %}
    {% set found = run_query("select getvariable('plane'), getvariable('warehouse')").rows[0] %}
    {{ return({'plane': found[0], 'warehouse': found[1]}) }}
{% endmacro %}

{% macro spark__find_locations() %}
    {% set plane = env_var('AUTOPILOT_DATA', '') or env_var('FLIGHTDECK_DATA_URI', '') or 'data' %}
    {% set found = {'plane': plane, 'warehouse': env_var('AUTOPILOT_WAREHOUSE', '') or plane ~ '/_warehouse'} %}
    {% for name, path in found.items() if not path.startswith('/') and '://' not in path %}
        {% do found.update({name: env_var('PWD') ~ '/' ~ path}) %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}


{% macro open_warehouse() %}{{ return(adapter.dispatch('open_warehouse', 'autopilot')()) }}{% endmacro %}

{% macro duckdb__open_warehouse() %}{% do run_query('select autopilot_begin_build()') %}{% endmacro %}

{% macro spark__open_warehouse() %}{% endmacro %}


{# Publishes a commit, whole or not at all. With none, the build ends and changes nothing. #}
{% macro close_warehouse(commit) %}{{ return(adapter.dispatch('close_warehouse', 'autopilot')(commit)) }}{% endmacro %}

{% macro duckdb__close_warehouse(commit) %}
    {% do run_query('select autopilot_end_build(' ~ literal(tojson(commit)) ~ ')') %}
{% endmacro %}

{% macro spark__close_warehouse(commit) %}
    {% if commit %}
        {% do run_query(
            'insert overwrite directory ' ~ literal(locations().warehouse ~ '/commits/' ~ commit.id)
            ~ ' using text select ' ~ literal(tojson(commit))
        ) %}
    {% endif %}
{% endmacro %}
