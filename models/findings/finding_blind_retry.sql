select
    retry.run_id,
    retry.source,
    retry.idx,
    'repeats the failed call before it: ' as evidence
from {{ ref('int_repeated_calls') }} as failed
inner join {{ ref('int_repeated_calls') }} as retry
    on {{ same_run('failed', 'retry') }} and failed.idx + 1 = retry.idx and failed.arguments_key = retry.arguments_key
where
    not failed.tool_ok
    and failed.refused_by is distinct from 'user'
    and failed.subagent_id is not distinct from retry.subagent_id
