{{ no_rows({'warning': 'varchar'}) }}
{% for warning in team_rules().warnings %}
    union all
    select {{ literal(warning) }} as warning
{% endfor %}
union all
select
    'rules.yml: dismissed: run ' || dismissals.run_id
    || case when dismissals.source = '' then '' else ' of ' || dismissals.source end
    || ' has no ' || dismissals.finding || ' in this plane; correct the entry or remove it.' as warning
from ({{ dismissals(team_rules()) }}) as dismissals
left join {{ ref('raised_findings') }} as found
    on
        dismissals.run_id = found.run_id
        and dismissals.finding = found.finding
        and dismissals.source in ('', found.source)
where found.run_id is null
