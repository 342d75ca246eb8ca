{% set findings = finding_names() %}

{# What comes from calls is unknown, not zero, where work went unrecorded. Trusted test runs come from the platform. #}
{% set if_recorded = 'case when not coalesce(details.unrecorded_work, false) then %s end' %}

{# Each metric's name, kind, and value in one run. #}
{% set clean_pass = 'case when runs.passed is not null then cast(runs.clean_pass as int) end' %}
{% set metrics = [
    ('pass_rate', 'outcome', 'cast(runs.passed as int)'),
    ('clean_pass_rate', 'outcome', clean_pass),
] %}
{% for name in process_counts() %}
    {% set value = 'runs.' ~ name %}
    {% do metrics.append((name, 'process', value if 'trusted' in name else if_recorded | format(value))) %}
{% endfor %}
{% for name in team_models('metric') %}
    {% do metrics.append((name, 'process', if_recorded | format('team_' ~ name ~ '.value'))) %}
{% endfor %}
{% for name in usage_counts() %}{% do metrics.append((name, 'usage', 'runs.' ~ name)) %}{% endfor %}
{% do metrics.append(('wall_s', 'usage',
    "case when coalesce(runs.ending, '') <> 'interrupted' then runs.wall_s end")) %}
{% do metrics.append(('flagged_rate', 'finding', if_recorded | format('cast(runs.flagged as int)'))) %}
{% for name in findings %}
    {% do metrics.append((name ~ '_rate', 'finding', if_recorded | format('coalesce(has_' ~ name ~ ', 0)'))) %}
{% endfor %}

{% set figures = [] %}
{% for name, kind, value in metrics %}
    {% do figures.append(struct_of({
        'metric': literal(name), 'kind': literal(kind), 'position': loop.index, 'value': 'cast(' ~ value ~ ' as double)',
    })) %}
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

trials as (
    select
        runs.experiment_id,
        runs.variant,
        runs.task_id,
        {{ row_for_each(list_of(figures)) }} as figure
    from {{ ref('process_metrics') }} as runs
    inner join {{ ref('run_details') }} as details on {{ same_run('runs', 'details') }}
    left join found on {{ same_run('runs', 'found') }}
    {% for name in team_models('metric') %}
        left join {{ ref('team_metrics') }} as team_{{ name }}
            on {{ same_run('runs', 'team_' ~ name) }} and team_{{ name }}.metric = '{{ name }}'
    {% endfor %}
    where
        runs.experiment_id is not null
        and runs.variant is not null
        and runs.task_id is not null
        and details.exclusion is null
)

select
    experiment_id,
    variant,
    task_id,
    figure.metric,
    figure.kind,
    cast(figure.position as bigint) as position,
    count({{ known_number('figure.value') }}) as runs,
    {{ steady_mean('figure.value') }} as mean
from trials
group by experiment_id, variant, task_id, figure.metric, figure.kind, figure.position
