select
    steps.run_id,
    steps.source,
    steps.idx,
    'the last test run failed: ' as evidence
from {{ ref('int_steps') }} as steps
inner join {{ ref('int_step_totals') }} as totals
    on {{ same_run('steps', 'totals') }} and steps.idx = totals.last_test_idx
where steps.test_outcome = 'failed' and steps.idx >= greatest(totals.last_edit_idx, totals.last_verify_idx, 0)
