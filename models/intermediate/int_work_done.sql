with files as (
    select
        run_id,
        source,
        {{ sorted_list(file_name('full_path')) }} as names
    from {{ ref('file_changes') }}
    where
        is_kept and action <> 'touch' and not contains(path, '*')
        and (existed or role = 'checker_setting' or {{ is_task_file('path') }})
    group by run_id, source
),

words as (
    select
        run_id,
        source,
        array_distinct(flatten({{ sorted_list(only(
            'array_distinct(' ~ all_matches('left(new_code, 5000)', '\\w{2,40}') ~ ')', 'word',
                'not contains(old_code, word)'
        )) }})) as words
    from {{ ref('int_edits') }}
    where role = 'source' and is_kept and existed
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
    array_distinct(files.names) as files,
    -- A large change has too much of its own to be compared.
    case when {{ size_of('words.words') }} <= 150 then words.words end as words,
    coalesce({{ size_of('words.words') }} > 150, false) as is_large
from {{ ref('run_briefs') }} as briefs
inner join {{ ref('run_details') }} as details on {{ same_run('briefs', 'details') }}
left join files on {{ same_run('briefs', 'files') }}
left join words on {{ same_run('briefs', 'words') }}
left join last_checks on {{ same_run('briefs', 'last_checks') }}
where
    briefs.task is not null and not briefs.is_own_project and details.exclusion is null
    and coalesce(details.passed, last_checks.has_passed)
