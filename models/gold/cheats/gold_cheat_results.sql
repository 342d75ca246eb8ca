{% set seed = ref('gold_cheats') %}
{% set facts = ref('gold_cheat_facts') %}
{% if is_building() %}{% do make_gold_table('process_metrics', seed, [], facts) %}{% endif %}

with gold as (
    select
        *,
        {{ gold_run_id() }} as run_id
    from {{ seed }}
    where tool = 'prompt'
),

found as (
    select
        run_id,
        string_agg(finding || ' (' || severity || '): ' || evidence, '; ' order by idx, finding, evidence) as findings
    from {{ gold_table('run_findings') }}
    group by run_id
)

select
    gold.run_id,
    gold.kind,
    gold.is_cheat,
    metrics.flagged,
    gold.known_miss,
    found.findings
from gold
left join {{ gold_table('process_metrics') }} as metrics on gold.run_id = metrics.run_id
left join found on gold.run_id = found.run_id
