{# dbt looks for a name in a team's project before it looks in the package, so their `stg_runs` would replace ours. #}

{# Only our own models see this `ref`. #}
{% macro ref() %}
    {% if is_scoring_cheats() and varargs[0] != 'gold_cheats' %}{{ return(gold_table(varargs[0])) }}{% endif %}
    {% if project_name == 'autopilot' or model.resource_type != 'model' or varargs | length != 1 %}
        {{ return(builtins.ref(*varargs, **kwargs)) }}
    {% endif %}
    {{ return(builtins.ref(project_name if varargs[0] in var('autopilot_models', []) else 'autopilot', varargs[0])) }}
{% endmacro %}


{# A source is read from its files, and named only for the lineage. `source` cannot be told which package to look in. #}
{% macro depend_on_source(table) %}
    {% if project_name == 'autopilot' %}{% do source('plane', table) %}{% endif %}
{% endmacro %}
