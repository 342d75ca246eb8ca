{# Findings that a team has read and set aside, under `dismissed` in rules.yml. #}

{# Fills `rules.dismissed` with the reason for each (run_id, source, finding). An empty source is any source. #}
{% macro read_dismissals(value, rules, faults) %}
    {% set keys = ['run_id', 'finding', 'reason', 'source'] %}
    {% for entry in (value if value is sequence and value is not string and value is not mapping else [value]) %}
        {% set given, causes = {}, [] %}
        {% for name, text in (entry.items() if entry is mapping else []) if text is not none %}
            {% set key = unnumbered(name) | lower | replace('-', '_') | replace(' ', '_') %}
            {% set key = 'run_id' if key == 'run' else key %}
            {% if key not in keys %}
                {% do causes.append('has the unknown key ' ~ unnumbered(name) ~ '; the keys are ' ~ keys | join(', ')) %}
            {% elif key in given %}
                {% do causes.append('has ' ~ key ~ ' twice; start each entry with a dash') %}
            {% elif text is not string %}
                {% do causes.append('needs one text as its ' ~ key ~ '; quote a number') %}
            {% else %}
                {% do given.update({key: unnumbered(text) | trim}) %}
            {% endif %}
        {% endfor %}
        {% for key in keys[:3] if not given.get(key) %}
            {% do causes.append('has no ' ~ key ~ '; write `- {run_id: ID, finding: NAME, reason: WHY}`') %}
        {% endfor %}
        {% set finding = given.get('finding', '') | lower %}
        {% if finding not in finding_names() %}
            {% do causes.append('names no finding ' ~ finding ~ '; they are ' ~ finding_names() | join(', ')) %}
        {% endif %}
        {% if causes %}
            {% do faults.append('dismissed: entry ' ~ loop.index ~ ' ' ~ causes[0]) %}
        {% else %}
            {% do rules.dismissed.setdefault((given.run_id, given.get('source', ''), finding), []).append(given.reason) %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{% macro dismissals(rules) -%}
    {%- if rules.dismissed -%}
        select * from (values
        {%- for (run_id, source, finding), reasons in rules.dismissed.items() %}
            ({{ literal(run_id) }}, {{ literal(source) }}, {{ literal(finding) }},
                {{ literal(reasons | unique | join('; ')) }}){{ ',' if not loop.last }}
        {%- endfor %}
        ) as entries (run_id, source, finding, reason)
    {%- else -%}
        {{ no_rows({'run_id': 'varchar', 'source': 'varchar', 'finding': 'varchar', 'reason': 'varchar'}) }}
    {%- endif -%}
{%- endmacro %}
