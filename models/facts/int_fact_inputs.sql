with runs as (
    select
        run_id,
        source,
        max(cwd) as folder
    from {{ ref('int_runs') }}
    group by run_id, source
)

select
    calls.run_id,
    calls.source,
    calls.idx,
    calls.tool_kind,
    calls.tool_name,
    calls.tool_input,
    case when calls.tool_kind <> 'shell' then calls.tool_args end as tool_args,
    case when calls.tool_kind in ('shell', 'read') then calls.tool_output end as tool_output,
    -- hangar keeps an output's last 300 characters, and does not say so.
    case
        when calls.output_digest is null then length(calls.tool_output) < 300
        else length(calls.tool_output) <> 300 and not contains(calls.tool_output, 'characters left out')
    end as is_output_whole,
    calls.tool_ok,
    calls.refused_by is not null as is_refused,
    calls.files,
    calls.file_repo_path,
    calls.workspace_patch,
    calls.interpreter,
    runs.folder as run_folder,
    calls.cwd
from {{ ref('int_calls') }} as calls
left join runs on {{ same_run('calls', 'runs') }}
