with labelled as (
    {{ labelled_commands(changed(ref('shell_commands')), team_rules()) }}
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
from labelled
