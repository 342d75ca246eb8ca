select runs.run_id, runs.source, count(steps.idx) as value
from {{ ref('process_metrics') }} as runs
left join {{ ref('step_labels') }} as steps
    on runs.run_id = steps.run_id and runs.source = steps.source and steps.label = 'vcs'
group by runs.run_id, runs.source
