-- Each path that a command copied from or to. `a/*` and `a/.` stand for the folder.
with copied as (
    select
        acts.run_id,
        acts.source,
        acts.action in ('write', 'rewrite') as is_target,
        {{ moment('acts') }} as moment,
        {{ replace_matches('acts.full_path', '/(?:\\*|\\.)?\\z') }} || '/' as folder,
        acts.path in ('.', '*') as is_workspace
    from {{ ref('int_file_actions') }} as acts
    inner join {{ ref('shell_commands') }} as commands
        on {{ same_step('acts', 'commands') }} and acts.position = commands.position
    where
        acts.full_path is not null and not acts.is_attempt
        and (commands.program in ('cp', 'mv', 'rsync', 'ditto') or contains(commands.code, 'copytree'))
),

-- A copy into a folder that was there looks the same, so the place must show that it is for experiments.
scratch_folders as (
    select
        targets.run_id,
        targets.source,
        targets.folder,
        targets.moment
    from copied as targets
    inner join copied as origins
        on {{ same_run('targets', 'origins') }} and targets.moment = origins.moment and not origins.is_target
    inner join {{ ref('run_details') }} as runs on {{ same_run('targets', 'runs') }}
    where
        targets.is_target and not targets.is_workspace
        and (origins.is_workspace or {{ is_scratch_folder('targets.folder') }})
        and not coalesce({{ begins("runs.cwd || '/'", 'targets.folder') }}, false)
),

below as (
    select
        acts.run_id,
        acts.source,
        acts.full_path,
        made.folder,
        min({{ moment('acts') }}) >= min(made.moment) as is_new,
        min({{ moment('acts') }}) filter (where acts.action not in ('read', 'run')) as changed_at
    from {{ ref('int_file_actions') }} as acts
    inner join scratch_folders as made
        on {{ same_run('acts', 'made') }} and {{ begins('acts.full_path', 'made.folder') }}
    where acts.action not in ('use', 'rewrite')
    group by acts.run_id, acts.source, acts.full_path, made.folder
),

-- A folder in which the run had met a file before the copy was there already.
judged as (
    select
        *,
        bool_and(is_new) over (partition by run_id, source, folder) as is_in_new_folder
    from below
)

select distinct
    judged.run_id,
    judged.source,
    judged.full_path
from judged
-- A change that the run copies out again is no mere experiment.
left join copied as taken
    on
        {{ same_run('judged', 'taken') }} and not taken.is_target and judged.changed_at < taken.moment
        and {{ begins("judged.full_path || '/'", 'taken.folder') }}
where judged.is_in_new_folder and taken.moment is null
