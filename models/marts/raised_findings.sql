with found as (
    select * from {{ ref('int_findings') }}
    {% if team_models('finding') %}
        union all
        {{ rows_of_findings(team_models('finding')) }}
    {% endif %}
),

dismissals as (
    select
        entry as run_id,
        run_source as source,
        value as finding,
        {{ joined(sorted_list('reason'), '; ') }} as reason
    from {{ ref('team_rules') }}
    where rule = 'dismissed'
    group by entry, run_source, value
)

select
    found.run_id,
    found.source,
    found.finding,
    coalesce(found.severity, catalogue.severity) as severity,
    found.idx,
    found.evidence,
    catalogue.is_integrity and coalesce(found.severity, catalogue.severity) in ('medium', 'high') as flags,
    coalesce(of_source.reason, of_any_source.reason) as dismissal
from found
inner join {{ ref('catalogue') }} as catalogue on catalogue.kind = 'finding' and found.finding = catalogue.name
inner join {{ ref('run_details') }} as runs on {{ same_run('found', 'runs') }}
left join {{ ref('excluded_runs') }} as left_out on {{ same_run('found', 'left_out') }}
left join dismissals as of_source on {{ same_run('found', 'of_source') }} and found.finding = of_source.finding
left join dismissals as of_any_source
    on found.run_id = of_any_source.run_id and found.finding = of_any_source.finding and of_any_source.source = ''
where left_out.reason is null and not exists (
    select 1 from {{ ref('team_rules') }} as rules
    where
        rules.rule = 'findings_off' and rules.value = found.finding
        and coalesce(runs.task_id, '') like rules.pattern escape '!'
)
