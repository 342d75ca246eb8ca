{# What one invocation of dbt knows about the warehouse. docs/warehouse.md describes the layout. #}

{% macro warehouse_format() %}{{ return(1) }}{% endmacro %}


{# Calls `compute` once an invocation, so that every model sees the same answer. #}
{% macro once(name, compute) %}
    {% set known = graph.setdefault('autopilot_' ~ invocation_id, {}) %}
    {% if name not in known %}{% do known.update({name: compute()}) %}{% endif %}
    {{ return(known[name]) }}
{% endmacro %}


{% macro locations() %}{{ return(once('locations', find_locations)) }}{% endmacro %}


{# `id` names this build, and `segments` are the earlier builds that it adds to: none, if it must start over. #}
{% macro this_build() %}{{ return(once('build', plan_build)) }}{% endmacro %}

{% macro plan_build() %}
    {% set commits = files_in(locations().warehouse ~ '/commits', '[0-9]*/part-*.txt', text=true) %}
    {% set found = run_query('select text from (' ~ commits
        ~ ') as commits where size > 0 order by filename desc limit 1') %}
    {% set last = fromjson(found.rows[0][0]) if found.rows else {'id': '0'} %}
    {% set rules = rules_digest() %}
    {% set usable = last.get('format') == warehouse_format() and last.rules == rules and not flags.FULL_REFRESH %}
    {{ return({
        'id': '%010d-%s' | format(last.id.split('-')[0] | int(base=10) + 1, invocation_id[:8]),
        'rules': rules,
        'segments': last.segments if usable else [],
        'whole': last.whole if usable else {},
    }) }}
{% endmacro %}


{# Changes with any macro, any model, the team's rules or the engine. #}
{% macro rules_digest() %}
    {% set texts = [target.type, tojson(team_rules(), sort_keys=true)] %}
    {% for _, generator in context[project_name].items() | sort(attribute='0') %}
        {% do texts.append(generator.macro.macro_sql) %}
    {% endfor %}
    {% for node in stored_models() %}{% do texts.extend([node.name, node.raw_code]) %}{% endfor %}
    {% for node in graph.nodes.values() | sort(attribute='unique_id') if node.config.materialized in ('view', 'ephemeral') %}
        {% do texts.append(node.raw_code) %}
    {% endfor %}
    {{ return(local_md5(texts | join)) }}
{% endmacro %}


{% macro stored_models() %}
    {% set models = graph.nodes.values() | selectattr('resource_type', 'eq', 'model') %}
    {{ return(models | selectattr('config.materialized', 'eq', 'parquet') | sort(attribute='name')) }}
{% endmacro %}


{% macro folder_of(build_id, model_name) %}
    {{ return(locations().warehouse ~ '/tables/' ~ build_id ~ '.' ~ model_name) }}
{% endmacro %}


{# A by_run model's rows in these segments: each run's come from the newest segment that covers the run. #}
{% macro current_rows(model_name, segments) %}
    {% for segment in segments %}
        select * from {{ read_folder(folder_of(segment.id, model_name)) }} as kept
        {% for later in segments[loop.index:] %}
            {{ 'where' if loop.first else 'and' }} not exists (
                select 1 from {{ read_folder(folder_of(later.id, 'changed_runs')) }} as changed
                where changed.run_id = kept.run_id and changed.source = kept.source
            )
        {% endfor %}
        {{ 'union all' if not loop.last }}
    {% endfor %}
{% endmacro %}


{# A query of a model's rows as the last build left them. `columns` gives its shape where there was no last build. #}
{% macro last_built(model_name, columns) %}
    {% set build = this_build() if execute else {} %}
    {% if not build.segments %}
        {{ no_rows(columns) }}
    {% elif model_name in build.whole %}
        select * from {{ read_folder(folder_of(build.whole[model_name], model_name)) }}
    {% else %}
        {{ current_rows(model_name, build.segments) }}
    {% endif %}
{% endmacro %}


{# Of a by_run model, only the rows of the runs that this build recomputes. A unit test's input stays as it is. #}
{% macro changed(relation) %}
    {% if model.resource_type == 'unit_test' %}{{ return(relation) }}{% endif %}
    {{ return(relation.incorporate(path={'identifier': relation.identifier ~ '__changed'})) }}
{% endmacro %}
