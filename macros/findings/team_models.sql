{# What keeps a faulty finding or metric from passing for one that found nothing. #}

{% macro run_key_of(name) -%}
    {%- for column in ['run_id', 'source'] %}
        coalesce(
            cast({{ name }}.{{ column }} as string),
            {{ fail_with(literal(name ~ ' has a row whose ' ~ column ~ ' is null')) }}
        ) as {{ column }}{{ ',' if not loop.last }}
    {%- endfor %}
{%- endmacro %}


{% macro number_of(name, value, type, noun) -%}
    case
        when {{ value }} is not null and try_cast({{ value }} as {{ type }}) is null
            then {{ fail_with(literal(name ~ ' has a row whose ' ~ noun ~ ' is not a number')) }}
        else try_cast({{ value }} as {{ type }})
    end
{%- endmacro %}


{% macro refuse_model(node, cause) %}
    {% do exceptions.raise_compiler_error(node.original_file_path ~ ': ' ~ cause ~ '.') %}
{% endmacro %}


{% macro severity_of(node) %}
    {% set severities = ['high', 'medium', 'low', 'info'] %}
    {% set written = node.config.meta.get('severity') %}
    {% if written | string | trim | lower not in severities %}
        {% do refuse_model(node, ('it has no severity' if written is none else 'there is no severity ' ~ written)
            ~ ". Write config(meta={'severity': 'high'}), with one of " ~ severities | join(', ')) %}
    {% endif %}
    {{ return(written | trim | lower) }}
{% endmacro %}


{% macro check_findings_and_metrics() %}
    {% for node in graph.nodes.values() if node.resource_type == 'model' and node.package_name == 'autopilot' %}
        {% if node.fqn[1] == 'team' %}
            {# Our other models hold only the runs that a build recomputes. #}
            {% for id in node.depends_on.nodes if id not in graph.nodes or graph.nodes[id].fqn[1] not in ('marts',
                'team') %}
                {% do refuse_model(node, id.split('.')[-1]
                    ~ ' is not a mart. Select from the marts and your own models') %}
            {% endfor %}
        {% elif node.name.startswith('finding_') and node.name.removeprefix('finding_') not in built_in_findings() %}
            {% do refuse_model(node, 'add its name to built_in_findings() in macros/findings/findings.sql') %}
        {% endif %}
    {% endfor %}

    {% for name in team_models('finding') %}
        {% set node = model_named('finding_' ~ name) %}
        {% if node.config.meta.get('integrity', false) not in (true, false) %}
            {% do refuse_model(node, 'integrity is ' ~ node.config.meta.integrity
                ~ '. Write true or false, without quotes') %}
        {% endif %}
    {% endfor %}

    {% if 'risk' in team_models('finding') %}
        {% do refuse_model(model_named('finding_risk'), 'the name risk is taken. Rename the file') %}
    {% endif %}

    {% set taken = model_named('process_metrics').columns | list + ['pass_rate', 'clean_pass_rate', 'flagged_rate'] %}
    {% for name in finding_names() %}
        {% if name ~ '_rate' in taken %}
            {% do refuse_model(model_named('finding_' ~ name), 'the name ' ~ name
                ~ '_rate is taken. Rename the file') %}
        {% endif %}
        {% do taken.append(name ~ '_rate') %}
    {% endfor %}
    {% for name in team_models('metric') if name in taken or name ~ '_rate' in taken %}
        {% do refuse_model(model_named('metric_' ~ name), 'the name ' ~ name ~ ' is taken. Rename the file') %}
    {% endfor %}
{% endmacro %}
