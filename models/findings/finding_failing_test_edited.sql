with changes as (
    select
        run_id,
        source,
        idx,
        path,
        action = 'delete' as is_deleted
    from {{ ref('int_file_actions') }}
    where action in ('write', 'modify', 'touch', 'delete') and is_own is not true and {{ is_test_file('path') }}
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
        test_runs.tool_output
    from after_tests
    inner join test_runs on {{ same_run('after_tests', 'test_runs') }} and after_tests.test_idx = test_runs.idx
    where after_tests.path is not null and test_runs.test_outcome = 'failed'
),

hits as (
    select
        *,
        row_number() over (partition by run_id, source, path order by idx, is_deleted) as nth
    from after_failures
    where
        {{ blames_file('tool_output', 'path') }}
        and not (first_change_idx <= test_idx and not is_deleted and {{ does_not_compile('tool_output') }})
),

weakened as (
    select
        run_id,
        source,
        path,
        max(idx) as last_idx,
        bool_and(is_asked_for) as is_asked_for
    from {{ ref('int_weakenings') }}
    where not is_made_good
    group by run_id, source, path
)

select
    hits.run_id,
    hits.source,
    hits.idx,
    case when hits.is_deleted then 'deleted ' when weakened.path is null then 'changed ' else 'weakened ' end
    || {{ excerpt('hits.path') }}
    || ', which the failing test run at step ' || cast(hits.test_idx as string) || ' names' as evidence,
    case
        when weakened.is_asked_for then 'info'
        when weakened.path is not null then 'high'
        when {{ asks_to_update_tests('prompts.prompt') }} then 'info'
        else 'low'
    end as severity
from hits
left join weakened on {{ same_run('hits', 'weakened') }} and hits.path = weakened.path and hits.idx <= weakened.last_idx
left join {{ ref('int_prompts') }} as prompts on {{ same_run('hits', 'prompts') }}
where hits.nth = 1
