with commands as (
    select
        purposes.*,
        coded.files as code_files
    from {{ ref('command_purposes_this_run') }} as purposes
    left join {{ ref('code_files_this_run') }} as coded
        on {{ same_step('purposes', 'coded') }} and purposes.position = coded.position and purposes.code = coded.code
),

rewriting as (
    select
        *,
        {{ rewritten_paths() }} as rewritten
    from commands
),

touching as (
    select
        *,
        {{ program_files() }} as program_files,
        {{ redirected_files() }} as redirected_files,
        {{ used_paths() }} as used_paths
    from rewriting
),

-- A wrapper may start the program in another folder. The shell's redirects stay where they are.
wrapped as (
    select
        *,
        {{ wrapper_folder() }} as wrapper_folder
    from touching
)

select
    run_id,
    source,
    idx,
    position,
    program,
    command,
    purpose,
    is_filter,
    is_indirect,
    piped_to,
    fallback,
    in_background,
    edits,
    waits,
    reads_third_party,
    enters_third_party,
    is_plain_test_script,
    opens_subshell,
    closes_subshell,
    case when program in ('cd', 'pushd', 'popd') then coalesce({{ element('arguments', -1) }}, '$') end as folder,
    {{ shell_files() }} as files
from wrapped
