{% set columns = [
    'session_id', 'experiment_id', 'task_id', 'variant', 'trial', 'harness', 'harness_version', 'model_id', 'outcome',
    'excluded', 'reward', 'final_text', 'cwd', 'origin', 'log_format', 'started_at', 'finished_at', 'damaged_lines',
    'unrecorded_work',
] %}

-- Where a run's rows conflict, each column takes the greatest of their values, whatever the order of the files.
select
    run_id,
    source,
    {% for column in columns %}
        max({{ column }}) as {{ column }},
    {% endfor %}
    coalesce(max(reward) >= 1, max(verify_passed)) as passed,
    max(input_tokens - coalesce(cache_read_tokens, 0) + output_tokens) as charged_tokens
from {{ ref('int_runs') }}
group by run_id, source
