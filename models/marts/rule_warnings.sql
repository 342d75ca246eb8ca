select entry as warning
from {{ ref('team_rules') }}
where rule = 'warning'
union distinct
select
    'rules.yml: dismissed: run ' || rules.entry
    || case when rules.run_source = '' then '' else ' of ' || rules.run_source end
    || ' has no ' || rules.value || ' in this plane; give a whole run_id, or remove the entry.' as warning
from {{ ref('team_rules') }} as rules
left join {{ ref('raised_findings') }} as found
    on rules.entry = found.run_id and rules.value = found.finding and rules.run_source in ('', found.source)
where rules.rule = 'dismissed' and found.run_id is null
