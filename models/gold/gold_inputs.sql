{# `autopilot labels` puts a file of its own in the seeds' place. #}
{% set calls, outputs = ref('gold_calls'), ref('gold_test_outputs') %}

with gold as (
    {% if gold_file() %}
        select * from {{ read_folder(gold_file()) }}
    {% else %}
        select
            'call ' || cast(id as string) as id,
            tool_kind,
            tool_input,
            shell_ops,
            null as tool_output,
            null as tool_ok,
            split_part(labels, ' ', 1) as label,
            labels,
            activity,
            answer_key_risk,
            null as outcome
        from {{ calls }}
        union all
        select
            'output ' || cast(id as string) as id,
            'shell' as tool_kind,
            tool_input,
            'test' as shell_ops,
            tool_output,
            tool_ok,
            null as label,
            null as labels,
            null as activity,
            null as answer_key_risk,
            outcome
        from {{ outputs }}
    {% endif %}
)

select * from gold
