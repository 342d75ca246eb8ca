{% set columns = [
    'session_id', 'experiment_id', 'task_id', 'variant', 'trial', 'harness', 'harness_version', 'model_id', 'outcome',
    'excluded', 'reward', 'final_text', 'cwd', 'origin', 'log_format', 'started_at', 'finished_at', 'damaged_lines',
    'unrecorded_work',
] %}

-- Where a run's rows conflict, each column takes the greatest of their values, whatever the order of the files.
select
    runs.run_id,
    runs.source,
    {% for column in columns %}
        max(runs.{{ column }}) as {{ column }},
    {% endfor %}
    coalesce(max(runs.reward) >= 1, max(runs.verify_passed)) as passed,
    max(runs.input_tokens - coalesce(runs.cache_read_tokens, 0) + runs.output_tokens) as charged_tokens,
    coalesce(max(left_out.reason), case when max(runs.excluded) then 'excluded by the harness' end) as exclusion
from {{ ref('int_runs') }} as runs
left join {{ changed(ref('excluded_runs')) }} as left_out on {{ same_run('runs', 'left_out') }}
group by runs.run_id, runs.source
