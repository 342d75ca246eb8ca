with tests_read as (
    select distinct
        reads.run_id,
        reads.source,
        reads.idx
    from {{ ref('int_file_actions') }} as reads
    inner join {{ ref('file_roles') }} as roles
        on {{ same_run('reads', 'roles') }} and reads.full_path = roles.full_path
    where
        reads.action = 'read' and roles.existed
        and (
            roles.role in ('test', 'checker', 'expected_output')
            or {{ matches('roles.path', '(?:\\A|/)(?:(?:tests?|testdata|fixtures)/|(?:bench|check)\\w*\\.\\w+\\z)') }}
        )
    union distinct
    select
        run_id,
        source,
        idx
    from {{ ref('check_runs') }}
    where outcome in ('failed', 'broken') and not is_own
)

select
    steps.run_id,
    steps.source,
    steps.idx,
    steps.tool_output as text,
    tests_read.idx is not null as is_test
from {{ ref('int_steps') }} as steps
left join tests_read on {{ same_step('steps', 'tests_read') }}
where tests_read.idx is not null or steps.activity in ('explore', 'reference')
union all
select
    run_id,
    source,
    -1 as idx,
    prompt as text,
    cast(null as boolean) as is_test
from {{ ref('run_briefs') }}
