{# What one invocation of dbt is for. #}

{# Whether the models go to the Parquet store. Otherwise they are dbt's own tables: see dbt_project.yml. #}
{% macro uses_store() %}
    {{ return(target.type == 'spark' or 'autopilot.warehouse' in target.get('plugins') | string) }}
{% endmacro %}


{# Whether the SQL is compiled to be run later without dbt, on any plane: see autopilot.warehouse.replay. #}
{% macro is_for_replay() %}{{ return(execute and env_var('AUTOPILOT_REPLAY', '') != '') }}{% endmacro %}


{% macro is_building() %}{{ return(execute and flags.WHICH in ('build', 'run', 'retry')) }}{% endmacro %}


{# Calls `compute` once an invocation, so that every model sees the same answer. #}
{% macro once(name, compute) %}
    {% set known = graph.setdefault('autopilot_' ~ invocation_id, {}) %}
    {% if name not in known %}{% do known.update({name: compute()}) %}{% endif %}
    {{ return(known[name]) }}
{% endmacro %}


{% macro model_named(name) %}
    {{ return(graph.nodes.get('model.autopilot.' ~ name)
        or graph.nodes.values() | selectattr('resource_type', 'eq', 'model') | selectattr('name', 'eq', name) | first) }}
{% endmacro %}


{# A query of `run_files` as the last build left it. It has no rows where every run must be recomputed. #}
{% macro last_run_files() %}
    {{ no_rows({
        'run_id': 'varchar', 'source': 'varchar', 'path': 'varchar', 'size': 'bigint', 'modified_us': 'bigint',
        'rules': 'varchar', 'row_count': 'bigint',
    }) }}
    {% if is_for_replay() %}
        union all by name
        select * from last_run_files
    {% elif is_building() %}
        {% set rows = store_plan().last_run_files if uses_store() else table_of(model_named('run_files')) %}
        {% if rows %}union all select * from {{ rows }}{% endif %}
    {% endif %}
{% endmacro %}
