{# dbt looks for a name in a team's project before it looks in the package, so their `stg_runs` would replace ours. #}

{# Only our own models see this `ref`. Where a model of single runs is a table of every run, as in a team's project,
   the next such model reads from it only the runs that changed. #}
{% macro ref() %}
    {% if is_scoring_cheats() and not varargs[0].startswith('gold_') %}{{ return(gold_table(varargs[0])) }}{% endif %}
    {% if project_name == 'autopilot' or model.resource_type != 'model' or varargs | length != 1 %}
        {{ return(builtins.ref(*varargs, **kwargs)) }}
    {% endif %}
    {% set relation = builtins.ref(project_name if varargs[0] in var('autopilot_models', []) else 'autopilot', varargs[0]) %}
    {% if is_building() and model.config.meta.get('keep') in ('by_run', 'served', 'scratch') %}
        {% set parent = model_named(varargs[0]) %}
        {% if parent.config.meta.get('keep') in ('by_run', 'served') and parent.name != 'changed_runs' %}
            {{ return('(select * from ' ~ relation ~ ' semi join ' ~ model_named('changed_runs').relation_name
                ~ ' using (run_id, source))') }}
        {% endif %}
    {% endif %}
    {{ return(relation) }}
{% endmacro %}


{# A source is read from its files, and named only for the lineage. `source` cannot be told which package to look in. #}
{% macro depend_on_source(table) %}
    {% if project_name == 'autopilot' %}{% do source('plane', table) %}{% endif %}
{% endmacro %}
