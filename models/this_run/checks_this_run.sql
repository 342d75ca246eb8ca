select
    run_id,
    source,
    idx,
    {{ moment() }} as moment,
    {{ file_name('tool') }} as name,
    false as is_test_run,
    is_check,
    outcome
from {{ ref('tool_runs_this_run') }}
union all
select
    run_id,
    source,
    idx,
    (idx + 1) * 1e7 - 1 as moment,
    'the tests' as name,
    true as is_test_run,
    true as is_check,
    test_outcome as outcome
from {{ ref('steps_this_run') }}
where is_test and refused_by is null
