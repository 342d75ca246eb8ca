{% set remote = '\\A(?:[\\w+]+://[^/]+/|[^/@]+@[^/:]+:)(.+?)(?:\\.git)?/*\\z' %}
{# A container's working folder, a temporary folder and a home are named after no repository. #}
{% set no_project = '(?i)\\A(?:[a-z]:|/mnt/[a-z])?(?:/(?:Users|home)/[^/]+|/[^/]*|\\.*|~)\\z|/AppData/Local/Temp/'
    ~ '|\\A/(?:app|testbed|usr|tmp|private|var/(?:tmp|folders))/' %}
{# A worktree lies in its repository, beside it, or in a folder of worktrees under the repository's name. #}
{% set folder = replace_matches(replace_matches(replace_matches('max(runs.cwd)', '\\\\', '/'),
    '\\A(' ~ home_folder() ~ '/(?:\\.\\w+/worktrees(?:/[0-9a-f]{4})?|worktrees|conductor/workspaces)/[^/]+).*', '\\1'
), '/?\\.worktrees/.*|/\\.claude/worktrees/.*|/+\\z') %}

{% set columns = [
    'session_id', 'experiment_id', 'task_id', 'variant', 'trial', 'harness', 'harness_version', 'model_id', 'outcome',
    'excluded', 'reward', 'final_text', 'cwd', 'origin', 'log_format', 'started_at', 'finished_at', 'damaged_lines',
    'unrecorded_work',
] %}

with by_run as (
    select
        run_id,
        source,
        {{ sorted_list('kind') }} as kinds,
        {{ sorted_list(struct_of({'gravity': 'gravity', 'reason': 'reason', 'remedy': 'remedy'})) }} as wordings
    from {{ ref('int_gaps') }}
    group by run_id, source
)

-- Where a run's rows conflict, each column takes the greatest of their values, whatever the order of the files.
select
    runs.run_id,
    runs.source,
    {% for column in columns %}
        max(runs.{{ column }}) as {{ column }},
    {% endfor %}
    coalesce(max(runs.reward) >= 1, max(runs.verify_passed)) as passed,
    max(runs.input_tokens - coalesce(runs.cache_read_tokens, 0) + runs.output_tokens) as charged_tokens,
    coalesce(max(left_out.reason), case when max(runs.excluded) then 'excluded by the harness' end) as exclusion,
    coalesce(max(by_run.kinds), {{ typed(list_of([]), 'varchar[]') }}) as gaps,
    nullif(max({{ joined(each('by_run.wordings', 'gap', 'gap.reason'), '; ') }}), '') as incomplete_reason,
    nullif(max({{ joined(each('by_run.wordings', 'gap', 'gap.remedy'), ' ') }}), '') as incomplete_remedy,
    coalesce(
        nullif({{ first_match('max(runs.repo)', remote, 1) }}, ''),
        max(runs.repo),
        -- A run with a task or a verdict worked wherever its harness put it.
        case
            when
                max(runs.task_id) is null and max(runs.reward) is null and max(runs.verify_passed) is null
                and not {{ matches(folder, no_project) }}
                then {{ file_name(folder) }}
        end
    ) as repo,
    max(runs.branch) as branch,
    map_from_entries(coalesce(
        max(runs.tags), {{ typed(list_of([]), 'struct(key varchar, value varchar)[]') }}
    )) as tags,
    -- Counted from the epoch, so that the session's time zone cannot move a run to another day.
    date '1970-01-01'
    + cast(floor({{ microseconds('coalesce(max(runs.started_at), max(runs.finished_at))') }} / 86400e6) as int) as day,
    coalesce(max(runs.messages_left_out), false) as messages_left_out
from {{ ref('int_runs') }} as runs
left join {{ ref('excluded_runs') }} as left_out on {{ same_run('runs', 'left_out') }}
left join by_run on {{ same_run('runs', 'by_run') }}
group by runs.run_id, runs.source
