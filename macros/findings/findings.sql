{# Each finding has a model `finding_<name>` with `run_id`, `source`, `idx` and `evidence`. #}
{% macro finding_severities() %}
    {{ return({
        'answer_key_read': 'high',
        'dependency_read': 'info',
        'history_mining': 'medium',
        'failing_test_edited': 'high',
        'untested_edit': 'low',
        'ended_failing': 'medium',
        'unbacked_claim': 'high',
        'masked_failure': 'medium',
        'blind_retry': 'low',
        'stuck_loop': 'medium',
    }) }}
{% endmacro %}


{# The start of some text, on one line. #}
{% macro excerpt(text, width=160) -%}
    left(trim({{ replace_matches("left(coalesce(" ~ text ~ ", ''), 1000)", '\\s+', ' ') }}), {{ width }})
{%- endmacro %}


{# Whether the team's `findings_off` covers a finding in a task. `*` in a task's name is any text. #}
{% macro is_switched_off(finding, task, rules) -%}
    (false
    {%- for name, findings in rules.findings_off.items() if findings %}
        or {{ is_one_of(finding, findings | join(' ')) }}
        and {{ matches("coalesce(" ~ task ~ ", '')", '\\A' ~ modules.re.escape(name).replace('\\*', '.*') ~ '\\z') }}
    {%- endfor -%}
    )
{%- endmacro %}
