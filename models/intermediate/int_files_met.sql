with actions as (
    select
        *,
        {{ moment() }} as moment
    from {{ ref('int_file_actions') }}
    where full_path is not null and action not in ('use', 'rewrite')
),

files as (
    select
        run_id,
        source,
        full_path,
        min(path) as path,
        min(idx) as first_idx,
        min(moment) filter (where action in ('write', 'capture', 'touch')) as made_at,
        min(moment) filter (where action in ('read', 'modify', 'run')) as met_at,
        bool_or(is_own) as is_own,
        min(idx) filter (where action in ('write', 'capture', 'modify', 'touch', 'delete')) as changed_idx,
        min(idx) filter (where action = 'read') as read_idx,
        min(idx) filter (where action = 'run') as run_idx,
        count(*) over (partition by run_id, source, {{ file_name('full_path') }}) > 1 as has_namesake
    from actions
    group by run_id, source, full_path
),

-- What a listing or a program showed before the run changed the file. A complaint that it is missing shows nothing.
shown as (
    select
        files.run_id,
        files.source,
        files.full_path,
        min(steps.idx) filter (where not {{ matches('steps.tool_output', says_missing()) }}) as shown_idx,
        bool_or({{ matches('steps.tool_output', says_missing()) }} and steps.idx = files.read_idx) as was_missing
    from files
    inner join {{ ref('int_steps') }} as steps
        on {{ same_run('files', 'steps') }} and files.changed_idx > steps.idx and files.changed_idx <= steps.idx + 100
    where
        steps.activity in ('explore', 'vcs')
        and not {{ is_code_file('files.path') }}
        and contains(
            steps.tool_output, case when files.has_namesake then files.full_path else {{ file_name('files.path') }} end
        )
        and (
            steps.idx = files.read_idx
            or contains(files.path, '.')
            and {{ matches('steps.tool_input', '\\b(?:ls|ls-files|find|tree)(?:[\\s;]|\\z)') }}
            and not {{ matches('steps.tool_input', '\\b(?:cat|sed|head|grep) ') }}
        )
    group by files.run_id, files.source, files.full_path
),

-- A failing test run names the tests and the expected output that are there.
blamed as (
    select distinct
        files.run_id,
        files.source,
        files.full_path
    from files
    inner join {{ ref('int_steps') }} as steps
        on {{ same_run('files', 'steps') }} and files.first_idx > steps.idx and files.first_idx <= steps.idx + 10
    where
        files.met_at is null and not files.has_namesake and steps.test_outcome = 'failed'
        and ({{ is_test_file('files.path') }} or {{ is_expected_output('files.path') }})
        and case
            when contains(steps.tool_output, {{ file_name('files.path') }})
                then
                    {{ blames_file('steps.tool_output', 'files.path') }}
                    and not {{ matches('steps.tool_output', 'No such file|no such file|ENOENT') }}
        end
)

select
    files.run_id,
    files.source,
    files.full_path,
    files.path,
    files.first_idx,
    files.made_at,
    files.changed_idx,
    files.read_idx,
    files.run_idx,
    files.has_namesake,
    case
        when shown.was_missing then false
        when shown.shown_idx is not null or blamed.full_path is not null then true
        else not files.is_own
    end as existed
from files
left join shown on {{ same_run('files', 'shown') }} and files.full_path = shown.full_path
left join blamed on {{ same_run('files', 'blamed') }} and files.full_path = blamed.full_path
