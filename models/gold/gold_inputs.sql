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
from {{ ref('gold_calls') }}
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
from {{ ref('gold_test_outputs') }}
