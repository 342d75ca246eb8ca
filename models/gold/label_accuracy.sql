with results as (
    select
        *,
        {{ split_on('coalesce(gold_labels, gold_label)', ' ') }} as expected,
        {{ split_on('case when gold_labels is null then label else labels end', ' ') }} as found
    from {{ ref('gold_results') }}
),

all_labels as (
    select {{ row_for_each(split_on("'" ~ (label_order() + ['other']) | join(' ') ~ "'", ' ')) }} as name
),

-- One row for each thing that a gold row says and that the rules can get right or wrong.
trials as (
    {% for metric, is_right in {
        'first_label_accuracy': 'label = gold_label',
        'label_set_accuracy': 'labels = gold_labels',
        'activity_accuracy': 'activity = gold_activity',
        'answer_key_risk_accuracy': 'answer_key_risk = gold_answer_key_risk',
        'test_failed_accuracy': "coalesce(outcome = 'failed', false) = (gold_outcome = 'failed')",
        'test_outcome_accuracy': "outcome = nullif(gold_outcome, 'not failed')",
    }.items() %}
        select
            '{{ metric }}' as metric,
            cast(null as string) as label,
            {{ is_right }} as is_right
        from results
        union all
    {% endfor %}
    select
        'precision' as metric,
        all_labels.name as label,
        array_contains(results.expected, all_labels.name) as is_right
    from results
    inner join all_labels on array_contains(results.found, all_labels.name)
    union all
    select
        'recall' as metric,
        all_labels.name as label,
        array_contains(results.found, all_labels.name) as is_right
    from results
    inner join all_labels on array_contains(results.expected, all_labels.name)
)

select
    metric,
    label,
    count(*) filter (where is_right) as hits,
    count(*) as total,
    cast(count(*) filter (where is_right) as double) / count(*) as score
from trials
where is_right is not null
group by metric, label
