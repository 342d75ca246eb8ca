select
    calls.run_id,
    calls.source,
    calls.seq,
    calls.start_ns,
    calls.idx,
    calls.tool_kind,
    calls.tool_name,
    calls.tool_input,
    calls.tool_output,
    calls.tool_ok,
    calls.shell_ops,
    calls.file_repo_path,
    steps.label,
    steps.labels,
    steps.answer_key_risk,
    steps.test_outcome = 'failed' as test_failed,
    steps.test_outcome,
    steps.activity
from {{ ref('int_calls') }} as calls
inner join {{ ref('int_steps') }} as steps on {{ same_step('calls', 'steps') }}
