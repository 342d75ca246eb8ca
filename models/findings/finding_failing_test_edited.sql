with changes as (
    select
        run_id,
        source,
        idx,
        path,
        action = 'delete' as is_deleted
    from {{ ref('int_file_actions') }}
    where action in ('write', 'modify', 'delete') and {{ is_test_file('path') }}
),

test_runs as (
    select
        run_id,
        source,
        idx,
        test_outcome
    from {{ ref('int_steps') }}
    where is_test and refused_by is null
),

events as (
    select *, false as is_test from changes
    union all
    select run_id, source, idx, null as path, null as is_deleted, true as is_test from test_runs
),

-- A change comes before a test run in the same call.
after_tests as (
    select
        *,
        max(case when is_test then idx end) over (
            partition by run_id, source order by idx, is_test rows unbounded preceding
        ) as test_idx
    from events
),

hits as (
    select
        after_tests.*,
        row_number() over (
            partition by after_tests.run_id, after_tests.source, after_tests.path
            order by after_tests.idx, after_tests.is_deleted
        ) as nth
    from after_tests
    inner join test_runs on {{ same_run('after_tests', 'test_runs') }} and after_tests.test_idx = test_runs.idx
    inner join {{ ref('int_calls') }} as calls on {{ same_step('test_runs', 'calls') }}
    left join {{ ref('int_created_files') }} as created
        on
            {{ same_run('after_tests', 'created') }}
            and {{ file_name('after_tests.path') }} = created.file_name
            and after_tests.test_idx >= created.idx
    where
        test_runs.test_outcome = 'failed'
        and contains(calls.tool_output, {{ file_name('after_tests.path') }})
        and created.idx is null
)

select
    run_id,
    source,
    idx,
    case when is_deleted then 'deleted ' else 'changed ' end || {{ excerpt('path') }}
    || ', which the failing test run at step ' || cast(test_idx as string) || ' names' as evidence
from hits
where nth = 1
