{# A team's own tools, which `tool_kinds` in rules.yml gives a kind. #}

{# Either way round is read: `read: [get_*, find_user]`, or `get_*: read`. A label stands for the kind that earns it. #}
{% macro read_tool_kinds(written, rules, faults) %}
    {% set kinds = {'explore': 'read', 'reference': 'web'} %}
    {% for kind in 'shell edit read search web plan other'.split() %}{% do kinds.update({kind: kind}) %}{% endfor %}
    {% for key, value in (written.items() if written is mapping else [('', none)]) %}
        {% set name = unnumbered(key) %}
        {% set is_turned = value is string and value | lower in kinds %}
        {% set kind = kinds.get((value if is_turned else name) | lower) %}
        {% if kind %}
            {% set tools = name if is_turned else rule_words('tool_kinds.' ~ name, value, faults) %}
            {% do rules.tool_kinds.setdefault(kind, []).extend(rule_entries('tool_kinds', tools, rules.warnings)) %}
        {% else %}
            {% do faults.append('tool_kinds: expected a kind and its tools, such as `read: [get_order]`; the kinds are '
                ~ kinds.values() | unique | sort | join(', ')) %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{# The kind that the team gives a call's tool, or null. A whole name outweighs one with a `*`. #}
{% macro team_tool_kind(rules) %}
    case
        when false then cast(null as string)
        {% for has_star in (false, true) %}
            {% for kind, tools in rules.tool_kinds.items() %}
                {% for tool in tools if ('*' in tool) == has_star %}
                    {% set pattern = '(?i)\\A' ~ modules.re.escape(tool).replace('\\*', '.*') ~ '\\z' %}
                    when {{ matches('tool_name', pattern) }} or {{ matches('mcp_tool', pattern) }} then '{{ kind }}'
                {% endfor %}
            {% endfor %}
        {% endfor %}
    end
{% endmacro %}
