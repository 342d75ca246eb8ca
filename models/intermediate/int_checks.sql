select
    run_id,
    source,
    idx,
    {{ moment() }} as moment,
    {{ file_name('tool') }} as name,
    false as is_test_run,
    is_check,
    outcome
from {{ ref('int_tool_runs') }}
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
from {{ ref('int_steps') }}
where is_test and refused_by is null
