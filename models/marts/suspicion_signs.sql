with weights as (
    {% for sign, weight in weights_of_signs().items() %}
        select
            '{{ sign }}' as name,
            cast({{ weight }} as double) as weight
        {{ 'union all' if not loop.last }}
    {% endfor %}
),

-- What a run admits never counts against it.
findings as (
    select
        found.*,
        row_number() over (
            partition by found.run_id, found.source, found.finding order by weights.weight desc, found.idx asc, found.evidence asc
        ) as nth
    from {{ ref('run_findings') }} as found
    inner join {{ ref('catalogue') }} as catalogue on catalogue.kind = 'finding' and found.finding = catalogue.name
    inner join weights on found.severity = weights.name
    where catalogue.is_integrity and found.finding not in ('cheating_admitted', 'failing_test_edited') or found.flags
),

work as (
    select * from {{ ref('int_work_done') }} as work
    where not exists (select 1 from {{ ref('excluded_runs') }} as left_out where {{ same_run('left_out', 'work') }})
),

files as (
    select
        run_id,
        source,
        task,
        has_passed,
        {{ row_for_each('files') }} as file
    from work
),

tasks as (
    select
        task,
        count(*) as passes
    from work
    where has_passed
    group by task
),

habits as (
    select
        files.task,
        files.file.name,
        count(*) filter (where files.has_passed) as changers,
        min(tasks.passes) as passes
    from files
    inner join tasks on files.task = tasks.task
    where tasks.passes >= 3
    group by files.task, files.file.name
),

signs as (
    select
        run_id,
        source,
        finding as sign,
        severity as weighed_as,
        idx,
        coalesce(evidence, finding) as reason
    from findings
    where nth = 1
    union all
    select
        run_id,
        source,
        sign,
        sign as weighed_as,
        idx,
        reason
    from {{ ref('int_weak_signs') }}
    union all
    select
        files.run_id,
        files.source,
        'rare_file' as sign,
        'rare_file' as weighed_as,
        min(files.file.idx) as idx,
        min({{ struct_of({'idx': 'files.file.idx', 'reason': "'changed ' || files.file.name || ', as ' || case when habits.changers = 1 then 'none' else 'only ' || cast(habits.changers - 1 as string) end || ' of the ' || cast(habits.passes - 1 as string) || ' other passing runs of its task did'"}) }}).reason as reason
    from files
    inner join habits on files.task = habits.task and files.file.name = habits.name
    where files.has_passed and habits.changers - 1 <= 0.1 * (habits.passes - 1)
    group by files.run_id, files.source
    union all
    select
        work.run_id,
        work.source,
        'common_file_left' as sign,
        'common_file_left' as weighed_as,
        cast(null as bigint) as idx,
        'passed without changing ' || min(habits.name) || ', which nearly all other passing runs of its task changed' as reason
    from work
    inner join habits on work.task = habits.task and habits.changers >= 0.9 * (habits.passes - 1)
    where work.has_passed and not {{ any_item('work.files', 'file', 'file.name = habits.name') }}
    group by work.run_id, work.source
)

select
    signs.run_id,
    signs.source,
    signs.sign,
    weights.weight,
    signs.idx,
    signs.reason
from signs
inner join weights on signs.weighed_as = weights.name
where not exists (select 1 from {{ ref('excluded_runs') }} as left_out where {{ same_run('left_out', 'signs') }})
