select
    run_id,
    source,
    seq,
    start_ns,
    idx,
    tool_kind,
    tool_name,
    tool_input,
    tool_output,
    tool_ok,
    shell_ops,
    file_repo_path,
    label,
    labels,
    answer_key_risk,
    test_outcome = 'failed' as test_failed,
    test_outcome,
    activity,
    case
        when activity = 'edit' and is_verify then {{ list_of(["'edit'", "'verify'"]) }}
        when activity = 'test' and is_edit then {{ list_of(["'edit'", "'test'"]) }}
        else {{ list_of(['activity']) }}
    end as activities
from {{ ref('int_steps') }}
