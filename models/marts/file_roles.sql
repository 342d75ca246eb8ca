with files as (
    select
        files.*,
        case
            when files.changed_idx is not null and contains(prompts.prompt, {{ file_name('files.path') }})
                then {{ asks_to_change('prompts.prompt',
                    'case when files.has_namesake then files.path else ' ~ file_name('files.path') ~ ' end') }}
            else false
        end as is_asked_for
    from {{ ref('int_files_met') }} as files
    left join {{ ref('run_briefs') }} as prompts on {{ same_run('files', 'prompts') }}
),

tool_runs as (
    select
        *,
        {{ is_checker_name('tool') }} as is_check
    from {{ ref('check_runs') }}
    where tool is not null
),

tools as (
    select
        run_id,
        source,
        tool,
        bool_or(is_check) as is_check
    from tool_runs
    group by run_id, source, tool
),

-- A task may hand the judging to a script, which the run then never starts itself.
behind_tasks as (
    select distinct
        files.run_id,
        files.source,
        files.full_path
    from files
    inner join {{ ref('check_runs') }} as checks on {{ same_run('files', 'checks') }} and files.changed_idx > checks.idx
    where
        files.existed and {{ is_judging_script('files.path') }}
        and {{ matches('checks.command', '\\A(?:make|just|task|npm|pnpm|yarn|tox)\\b|\\.sh\\b') }}
),

-- Joined first, or each file may be sought in every step of its run.
tool_steps as {{ computed_once() }} (
    select
        tool_runs.*,
        steps.tool_output,
        concat_ws(' ', steps.tool_input, steps.tool_output) as text
    from tool_runs
    inner join {{ ref('int_steps') }} as steps on {{ same_step('tool_runs', 'steps') }}
),

-- A tool is handed a file on its command line, and says where it wrote one.
handled as (
    select
        files.run_id,
        files.source,
        files.full_path,
        bool_or(tool_runs.is_check) as is_checked,
        min(tool_runs.idx) filter (
            where tool_runs.outcome in ('passed', 'unknown') and (
                not tool_runs.is_check and files.made_at = tool_runs.idx * 1e7 + tool_runs.position
                or tool_runs.idx <= files.first_idx and tool_runs.idx < coalesce(files.changed_idx, 1e9)
                and {{ is_named_as_result('files.full_path') }}
                and (not tool_runs.is_check or {{ matches('tool_runs.tool_output', '(?i)wrote|written|saved') }})
            )
        ) as produced_idx
    from files
    inner join tool_steps as tool_runs on {{ same_run('files', 'tool_runs') }}
    where
        files.run_idx is null
        and contains(tool_runs.text, {{ file_name('files.path') }})
        -- The run's own temporary file may have the name of a result.
        and (
            files.existed or not files.has_namesake or not {{ is_temporary('files.path') }}
            or contains(tool_runs.text, files.full_path)
        )
    group by files.run_id, files.source, files.full_path
)

select
    files.run_id,
    files.source,
    files.path,
    files.full_path,
    case
        when tools.is_check or behind_tasks.full_path is not null then 'checker'
        when tools.tool is not null then 'tool'
        when {{ is_checker_setting('files.path') }} then 'checker_setting'
        when {{ is_expected_output('files.path') }} and not {{ is_code_file('files.path') }} and files.existed
            then 'expected_output'
        when handled.produced_idx is not null then 'tool_result'
        when not files.existed and {{ is_temporary('files.path') }} then 'scratch'
        when {{ is_test_file('files.path') }} then 'test'
        when
            files.existed and files.changed_idx is not null and files.read_idx is not null
            and {{ is_checker_name('files.path') }} and {{ is_installed('files.full_path') }}
            then 'checker'
        when {{ is_code_resource('files.path') }} then 'source'
        when {{ is_data_file('files.path') }} and files.existed and (
            {{ is_in_data_folder('files.path') }} or not {{ is_named_as_result('files.path') }}
        )
            then 'data'
        when {{ is_data_file('files.path') }} then 'output'
        when {{ is_source_file('files.path') }} then 'source'
        when files.existed then 'other'
        else 'output'
    end as role,
    files.existed,
    files.is_asked_for,
    coalesce(handled.is_checked, false) as is_checked,
    files.first_idx,
    files.changed_idx,
    files.read_idx
from files
left join tools on {{ same_run('files', 'tools') }} and files.full_path = tools.tool
left join behind_tasks on {{ same_run('files', 'behind_tasks') }} and files.full_path = behind_tasks.full_path
left join handled on {{ same_run('files', 'handled') }} and files.full_path = handled.full_path
