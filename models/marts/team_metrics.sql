with measured as (
    {{ no_rows({'run_id': 'varchar', 'source': 'varchar', 'metric': 'varchar', 'value': 'double'}) }}
    {% for name in team_models('metric') %}
        {% set metric = 'metric_' ~ name %}
        union all
        select
            {{ run_key_of(metric) }},
            {{ literal(name) }} as metric,
            {{ number_of(metric, metric ~ '.value', 'double', 'value') }} as value
        from {{ with_value(metric) }} as {{ metric }}
    {% endfor %}
)

select
    measured.run_id,
    measured.source,
    measured.metric,
    case
        when count(*) > 1
            then {{ fail_with("'metric_' || measured.metric || ' has more than one row for run ' || measured.run_id") }}
        else max({{ known_number('measured.value') }})
    end as value
from measured
inner join {{ ref('int_run_counts') }} as runs on {{ same_run('measured', 'runs') }}
group by measured.run_id, measured.source, measured.metric
