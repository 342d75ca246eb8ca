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
    select * from {{ ref('int_steps') }}
    where is_test and refused_by is null
),

events as (
    select * from changes
    union all
    select
        run_id,
        source,
        idx,
        null as path,
        null as is_deleted
    from test_runs
),

-- A change comes before a test run in the same call.
after_tests as (
    select
        *,
        max(case when path is null then idx end) over (
            partition by run_id, source order by idx, path nulls last rows unbounded preceding
        ) as test_idx,
        min(idx) over (partition by run_id, source, path) as first_change_idx
    from events
),

after_failures as (
    select
        after_tests.*,
        calls.tool_output
    from after_tests
    inner join test_runs on {{ same_run('after_tests', 'test_runs') }} and after_tests.test_idx = test_runs.idx
    inner join {{ ref('int_calls') }} as calls on {{ same_step('test_runs', 'calls') }}
    left join {{ ref('int_created_files') }} as created
        on
            {{ same_run('after_tests', 'created') }}
            and {{ file_name('after_tests.path') }} = created.file_name
            and after_tests.test_idx >= created.idx
    where after_tests.path is not null and test_runs.test_outcome = 'failed' and created.idx is null
),

hits as (
    select
        *,
        row_number() over (partition by run_id, source, path order by idx, is_deleted) as nth
    from after_failures
    where
        {{ blames_file('tool_output', 'path') }}
        and not (first_change_idx <= test_idx and not is_deleted and {{ does_not_compile('tool_output') }})
)

select
    run_id,
    source,
    idx,
    case when is_deleted then 'deleted ' else 'changed ' end || {{ excerpt('path') }}
    || ', which the failing test run at step ' || cast(test_idx as string) || ' names' as evidence
from hits
where nth = 1
