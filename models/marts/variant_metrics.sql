select
    experiment_id,
    variant,
    metric,
    kind,
    position,
    count(mean) as tasks,
    cast(sum(runs) as bigint) as runs,
    {{ steady_mean('mean') }} as mean
from {{ ref('task_metrics') }}
group by experiment_id, variant, metric, kind, position
