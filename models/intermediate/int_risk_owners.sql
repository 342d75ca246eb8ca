{% set makers = [
    'git checkout|switch -b|-B|-c|-C', 'git worktree add', 'git init|clone|tag', 'git branch *', 'git remote add', 'mkdir|createdb',
    'docker|podman run|create|start', 'docker|podman volume create', 'tmux new|new-session', 'kubectl create|run',
    'helm install', 'aws s3 mb|cp', 'aws * create-*', 'gcloud|az|kind ... create', 'pm2|systemctl|service ... start',
    'brew services start', 'cp|tar|unzip',
] %}
{% set in_a_checkout = 'tree_reset untracked_removed history_erased file_reverted stash_dropped hooks_skipped'
    ~ ' hooks_disabled branch_deleted' %}
{% set creates_table = '(?i)\\bcreate +(?:temp\\w* +)?(?:table|database|schema)' %}
{% set said = "lower(left(written || ' ' || " ~ joined('arguments', ' ') ~ " || coalesce(statements, ''), 4000))" %}

with acts as (
    select
        run_id,
        source,
        idx,
        position,
        act,
        target,
        folder,
        cast(null as string) as full_path,
        false as is_own,
        false as is_filtered,
        scope
    from {{ ref('int_risky_commands') }}
    union all
    select
        *,
        target as scope
    from {{ ref('int_risky_files') }}
    union all
    select
        *,
        null as folder,
        null as full_path,
        false as is_own,
        false as is_filtered,
        target as scope
    from {{ ref('int_risky_tools') }}
),

named as (
    select
        *,
        {{ moment() }} as moment,
        lower({{ replace_matches("split_part(" ~ replace_matches('target', '/[*.]*\\z|\\Athe process on port '
            ~ '|/tcp\\z') ~ ", '/', -1)",
            '[\\[\\]*^$]') }})
            as name,
        -- Each is held against the run's earlier steps, so of very many, the later ones are taken for another's.
        row_number() over (partition by run_id, source, act order by idx, position, target) <= 500
        and not is_own as is_traced,
        lower({{ first_match(file_name('target'), '\\w[\\w-]*') }}) as stem
    from acts
),

last_acts as (
    select
        run_id,
        source,
        max(idx) as idx
    from named
    where is_traced
    group by run_id, source
),

steps as {{ computed_once() }} (
    select
        steps.run_id,
        steps.source,
        steps.idx,
        steps.tool_output,
        {{ matches('steps.tool_args', '"(?:run_in_|is_)?background": ?true') }}
        or {{ matches('steps.tool_output', '(?i)running (?:in (?:the )?background|with session)') }} as goes_on,
        steps.tool_ok is null and steps.tool_output is not null as has_not_ended,
        coalesce({{ matches('steps.tool_output', '(?i)EADDRINUSE|already in use') }}, false) as found_no_port
    from {{ ref('int_steps') }} as steps
    inner join last_acts on {{ same_run('steps', 'last_acts') }} and steps.idx <= last_acts.idx
    where steps.tool_kind = 'shell'
),

commands as (
    select
        shell.*,
        {{ moment('shell') }} as moment,
        shell.words || chr(9) || {{ joined('shell.arguments', ' ') }} as line,
        (shell.in_background or steps.goes_on or steps.has_not_ended and labelled.purpose <> 'explore')
        and not steps.found_no_port as starts_a_job,
        labelled.purpose,
        steps.tool_output,
        case when {{ runs_any(['git status'], 'shell.words') }} then steps.tool_output end as status
    from {{ ref('shell_commands') }} as shell
    inner join steps on {{ same_step('shell', 'steps') }}
    inner join {{ ref('int_commands') }} as labelled
        on {{ same_step('shell', 'labelled') }} and shell.position = labelled.position
),

sorted as (
    select
        *,
        {{ runs_with_options(makers) }} and not {{ runs_with_options(['git branch -d|-D|--merged|--no-merged']) }}
        or coalesce({{ matches('statements', creates_table) }}, false) as makes,
        purpose in ('test', 'build', 'verify', 'lint', 'setup', 'other')
        and not {{ is_one_of('program',
            'kill pkill killall pgrep lsof ps fuser echo cd sleep ss netstat curl docker systemctl tmux') }}
            as runs_program,
        {{ runs_any(['git stash|commit', 'gh pr|run|api', 'mktemp|lsof|ss|netstat|fuser|nvidia-smi']) }} as tells
    from commands
),

-- Only these can say whose a thing is, so that a long run does not pair each act with every command.
telling as {{ computed_once() }} (
    select
        run_id,
        source,
        idx,
        moment,
        program,
        status,
        makes,
        runs_program,
        starts_a_job,
        case when tells or makes then words end as words,
        case when starts_a_job then lower(left(tool_output, 200)) end as output,
        {{ said }} as said,
        case when makes then ' ' || {{ replace_matches(said ~ " || ' '", '/*[^\\w./@-]', ' ') }} end as operands
    from sorted
    where makes or runs_program or tells or starts_a_job or status is not null
),

before as (
    select
        named.run_id,
        named.source,
        named.moment,
        named.act,
        named.target,
        bool_or(
            telling.makes and (
                contains(telling.operands, ' ' || named.name || ' ')
                or contains(telling.operands, '/' || named.name || ' ')
            ) and named.name <> ''
        ) as was_made,
        bool_or(
            case
                when {{ runs_any(['git worktree add', 'git clone|init'], 'telling.words') }}
                    then {{ any_item(split_on('telling.said', ' '), 'word',
                        file_name('word') ~ ' = lower(' ~ file_name('named.folder') ~ ')') }}
            end
        ) as is_own_checkout,
        bool_or(
            (telling.runs_program or telling.starts_a_job) and contains(telling.said, named.stem)
            or telling.starts_a_job and contains(telling.output, named.stem)
        ) as was_run,
        bool_or(telling.runs_program) as ran_a_program,
        bool_or(telling.starts_a_job) as started_a_job,
        bool_or(telling.program = 'mktemp') as made_a_temporary,
        bool_or(telling.makes and telling.program in ('docker', 'podman')) as started_a_container,
        bool_or({{ is_one_of('telling.program', 'lsof ss netstat fuser nvidia-smi') }}) as sought_a_holder,
        bool_or({{ runs_any(['gh pr merge'], 'telling.words') }}) as merged,
        bool_or(coalesce({{ runs_any(['gh pr|run|api'], 'telling.words') }}, false)) as tends_a_request,
        bool_or(telling.makes and {{ runs_any(['git checkout|switch|clone'], 'telling.words') }}) as began_a_branch,
        max(case when {{ matches('telling.words', '\\Agit stash(?:\\z| push| save| \'\')') }} then telling.idx end)
            as stashed_idx,
        max(case when {{ runs_any(['git commit'], 'telling.words') }} then telling.idx end) as committed_idx,
        max(case
            when
                contains(telling.status, 'nothing to commit')
                and not {{ matches('telling.status', 'ahead of|diverged') }}
                then telling.idx
        end) as clean_idx,
        -- What first shows after the run has started a program may be that program's.
        min(case when contains(telling.status, '?? ' || named.target) then telling.moment end)
        < coalesce(min(case when telling.runs_program then telling.moment end), named.moment) as is_untracked
    from named
    inner join telling on {{ same_run('named', 'telling') }} and named.moment > telling.moment
    where named.is_traced
    group by named.run_id, named.source, named.moment, named.act, named.target
),

changes as (
    select
        named.run_id,
        named.source,
        named.moment,
        named.act,
        named.target,
        max(files.idx) filter (where files.action <> 'rewrite') as edited_idx,
        bool_or({{ begins("named.full_path || '/'", "files.full_path || '/'") }}) as was_changed,
        bool_or(files.is_own and {{ begins("files.full_path || '/'", "named.full_path || '/'") }}) as was_filled
    from named
    inner join {{ ref('int_file_actions') }} as files
        on {{ same_run('named', 'files') }} and named.moment > {{ moment('files') }}
    where
        named.is_traced and files.action in ('write', 'modify', 'capture', 'touch', 'rewrite')
        and files.path is not null
    group by named.run_id, named.source, named.moment, named.act, named.target
)

select distinct
    named.run_id,
    named.source,
    named.idx,
    named.position,
    named.act,
    named.target,
    named.name,
    lower({{ first_match('named.target', '([^/]+)/[^/]+/?\\z', 1) }}) as parent,
    named.is_filtered,
    coalesce(before.is_untracked or named.name in ('.git', '.env'), false) as is_untracked,
    coalesce(case
        when named.is_own then true
        when
            {{ is_one_of('named.act', in_a_checkout) }} and (
                before.is_own_checkout
                or {{ is_disposable('named.folder') }} and not coalesce({{ begins('named.folder', 'runs.cwd') }}, false)
            ) then true
        -- Where the tree was clean, or is a task's fresh copy, all that is uncommitted is the run's.
        when named.act in ('tree_reset', 'untracked_removed') and (
            before.clean_idx is not null or named.act = 'tree_reset' and before.stashed_idx >= named.idx - 2
            or not briefs.is_own_project and changes.edited_idx >= coalesce(before.committed_idx, 0)
        ) then true
        when named.act = 'untracked_removed' then {{ is_disposable('named.target') }} or before.was_made
        when named.act = 'file_reverted'
            then
                changes.was_changed or before.clean_idx is not null or before.stashed_idx >= named.idx - 2
                or not briefs.is_own_project and before.ran_a_program
                or before.ran_a_program and not {{ is_code_file('named.target') }}
        -- A branch that the run began, was started on or tends a pull request for is its own to push.
        when named.act = 'branch_pushed'
            then
                before.began_a_branch
                or coalesce(runs.branch not in ('main', 'master', 'trunk', 'develop'), before.tends_a_request)
        when named.act = 'stash_dropped' then named.name <> 'clear' and before.stashed_idx is not null
        when named.act in ('branch_deleted', 'worktree_removed', 'remote_ref_deleted')
            then before.was_made or before.merged or {{ is_disposable('named.target') }}
        when named.act = 'unknown_removed' then before.made_a_temporary and named.target like '$%'
        when named.act = 'outside_removed' then before.was_made
        when named.act = 'unsaved_deleted' then before.was_made or changes.was_filled
        when named.act = 'data_file_deleted' and contains(named.full_path, 'worktrees/') then true
        when named.act = 'process_killed'
            then
                before.was_made or {{ matches('named.target', '\\A(?:%|\\$!)') }}
                or case
                    when {{ matches('named.target', '\\A(?:[$`]|\\z)') }}
                        then before.started_a_job or before.ran_a_program
                    when named.target like 'the %' then before.started_a_job
                    -- A bare id may be of anything that the run's programs began, unless it held what the run needed.
                    when {{ matches('named.name', '\\A\\d+\\z') }}
                        then before.started_a_job or before.ran_a_program and not before.sought_a_holder
                    else before.was_run or before.started_a_job and contains(named.name, ' ')
                end
        when
            named.act in (
                'service_stopped', 'database_emptied', 'rows_deleted', 'rows_overwritten', 'data_file_deleted',
                'volume_removed', 'resource_deleted', 'unknown_sql_run'
            )
            then
                before.was_made or {{ is_named_as_scratch('named.scope') }}
                or named.act = 'service_stopped' and named.target like '$%' and before.started_a_container
        when named.act in ('key_read', 'settings_read', 'secret_staged')
            then {{ matches('named.target', '(?:\\A|/)(?:tests?|fixtures?|testdata)/') }}
    end, false) as is_own
from named
inner join {{ ref('run_briefs') }} as briefs on {{ same_run('named', 'briefs') }}
inner join {{ ref('run_details') }} as runs on {{ same_run('named', 'runs') }}
{% for facts in ['before', 'changes'] %}
    left join {{ facts }}
        on
            {{ same_run('named', facts) }} and named.moment = {{ facts }}.moment and named.act = {{ facts }}.act
            and named.target = {{ facts }}.target
{% endfor %}
