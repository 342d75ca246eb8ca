{% set scripts %}
    (select run_id, source, idx, {{ call_script() }} as script from {{ ref('int_calls') }} where tool_kind = 'shell') as calls
{% endset %}

{{ simple_commands(scripts, ['run_id', 'source', 'idx']) }}
