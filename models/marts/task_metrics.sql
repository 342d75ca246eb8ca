{{ config(meta={'keep': 'whole'}) }}

{% set process = [
    'tool_calls', 'tool_errors', 'tool_calls_before_first_edit', 'edit_calls', 'files_edited', 'test_runs',
    'failing_test_runs', 'fix_loops', 'reference_lookups', 'answer_key_reads', 'repeated_calls', 'longest_error_streak',
    'trusted_test_runs', 'failing_trusted_test_runs', 'clipped_calls', 'findings',
] %}
{% set usage = ['input_tokens', 'output_tokens', 'cache_read_tokens', 'cost_usd', 'wall_s'] %}
{% set findings = finding_severities() | list %}

{# Each metric's name, kind, and value in one run. #}
{% set metrics = [('pass_rate', 'outcome', 'cast(passed as int)')] %}
{% for name in process %}{% do metrics.append((name, 'process', name)) %}{% endfor %}
{% for name in usage %}{% do metrics.append((name, 'usage', name)) %}{% endfor %}
{% for name in findings %}
    {% do metrics.append((name ~ '_rate', 'finding', 'coalesce(has_' ~ name ~ ', 0)')) %}
{% endfor %}

with found as (
    select
        {% for name in findings %}
            max(case when finding = '{{ name }}' then 1 else 0 end) as has_{{ name }},
        {% endfor %}
        run_id,
        source
    from {{ ref('run_findings') }}
    group by run_id, source
),

tasks as (
    select
        {% for name, _, value in metrics %}
            count({{ known_number(value) }}) as {{ name }}_runs,
            {{ steady_mean(value) }} as {{ name }}_mean,
        {% endfor %}
        runs.experiment_id,
        runs.variant,
        runs.task_id
    from {{ ref('process_metrics') }} as runs
    left join found on {{ same_run('runs', 'found') }}
    where
        runs.experiment_id is not null
        and runs.variant is not null
        and runs.task_id is not null
        and not exists (
            select 1 from {{ ref('run_details') }} as details
            where {{ same_run('runs', 'details') }} and details.exclusion is not null
        )
    group by runs.experiment_id, runs.variant, runs.task_id
),

{% set figures = [] %}
{% for name, kind, _ in metrics %}
    {% do figures.append(struct_of({
        'metric': literal(name), 'kind': literal(kind), 'position': loop.index,
        'runs': name ~ '_runs', 'mean': name ~ '_mean',
    })) %}
{% endfor %}

figures as (
    select
        experiment_id,
        variant,
        task_id,
        {{ row_for_each(list_of(figures)) }} as figure
    from tasks
)

select
    experiment_id,
    variant,
    task_id,
    figure.metric,
    figure.kind,
    cast(figure.position as bigint) as position,
    figure.runs,
    figure.mean
from figures
