with files as (
    select
        run_id,
        source,
        {{ file_name('full_path') }} as name,
        min(idx) as idx
    from {{ ref('file_changes') }}
    where is_kept and action <> 'touch' and (existed or role = 'checker_setting' or {{ is_task_file('path') }})
    group by run_id, source, {{ file_name('full_path') }}
),

by_run as (
    select
        run_id,
        source,
        {{ sorted_list(struct_of({'name': 'name', 'idx': 'idx'})) }} as files
    from files
    group by run_id, source
),

last_checks as (
    select
        run_id,
        source,
        max(case when outcome = 'passed' then idx end) >= max(idx) as has_passed
    from {{ ref('check_runs') }}
    where outcome <> 'unknown' and not is_stashed
    group by run_id, source
)

select
    briefs.run_id,
    briefs.source,
    briefs.task,
    coalesce(details.passed, last_checks.has_passed, false) as has_passed,
    by_run.files
from {{ ref('run_briefs') }} as briefs
inner join {{ ref('run_details') }} as details on {{ same_run('briefs', 'details') }}
left join by_run on {{ same_run('briefs', 'by_run') }}
left join last_checks on {{ same_run('briefs', 'last_checks') }}
where briefs.task is not null and not briefs.is_own_project
