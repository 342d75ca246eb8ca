{{ config(meta={'severity': 'high'}) }}

select
    run_id,
    source,
    idx,
    tool_input as evidence
from {{ ref('step_labels') }}
where tool_kind = 'shell' and tool_input || ' ' like '%git push%--force %'
