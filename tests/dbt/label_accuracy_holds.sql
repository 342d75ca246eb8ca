{% set floors = {
    'first_label_accuracy': 0.98,
    'label_set_accuracy': 0.98,
    'activity_accuracy': 0.98,
    'answer_key_risk_accuracy': 0.98,
    'test_failed_accuracy': 0.98,
    'test_outcome_accuracy': 0.96,
    'precision': 0.9,
    'recall': 0.9,
} %}

with floors as (
    {% for metric, floor in floors.items() %}
        select
            '{{ metric }}' as metric,
            {{ floor }} as least_score
        {{ 'union all' if not loop.last }}
    {% endfor %}
)

select
    floors.metric,
    accuracy.label,
    accuracy.score
from floors
left join {{ ref('label_accuracy') }} as accuracy on floors.metric = accuracy.metric
where accuracy.score is null or accuracy.score < floors.least_score
