select
    steps.run_id,
    steps.source,
    steps.idx,
    'the last test run failed: ' as evidence
from {{ ref('steps_this_run') }} as steps
inner join {{ ref('step_totals_this_run') }} as totals
    on {{ same_run('steps', 'totals') }} and steps.idx = totals.last_test_idx
where steps.test_outcome = 'failed' and steps.idx >= greatest(totals.last_edit_idx, totals.last_verify_idx, 0)
