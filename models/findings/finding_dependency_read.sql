select
    steps.run_id,
    steps.source,
    steps.idx,
    'reads third-party code: ' as evidence
from {{ ref('int_steps') }} as steps
left join {{ ref('finding_answer_key_read') }} as answer_keys on {{ same_step('steps', 'answer_keys') }}
where steps.answer_key_risk and answer_keys.idx is null
