with calls as (
    select
        id,
        tool_kind,
        tool_input,
        tool_output,
        tool_ok,
        {{ split_on('shell_ops', ' ') }} as shell_ops,
        {{ typed('null', 'struct(path varchar, action varchar)[]') }} as files,
        cast(null as string) as refused_by
    from {{ ref('gold_inputs') }}
),

commands as (
    select
        *,
        run_id as id
    from {{ ref('gold_facts') }}
    where fact = 'command'
),

patterns as (
    {{ team_patterns(ref('gold_rules'), ['team_runners', 'team_third_parties']) }}
),

purposes as (
    {{ labelled_commands('commands', 'patterns') }}
),

labelled as (
    {{ labelled_calls('calls', 'purposes', ['id'], 'patterns') }}
)

select
    gold.id,
    gold.tool_input,
    gold.label as gold_label,
    labelled.label,
    gold.labels as gold_labels,
    labelled.label_words as labels,
    gold.activity as gold_activity,
    labelled.activity,
    gold.answer_key_risk as gold_answer_key_risk,
    labelled.answer_key_risk,
    gold.outcome as gold_outcome,
    labelled.test_outcome as outcome,
    coalesce(
        gold.label <> labelled.label
        or gold.labels <> labelled.label_words
        or gold.activity <> labelled.activity
        or gold.answer_key_risk <> labelled.answer_key_risk
        or (gold.outcome = 'failed') <> coalesce(labelled.test_outcome = 'failed', false)
        or nullif(gold.outcome, 'not failed') <> labelled.test_outcome,
        false
    ) as is_miss
from {{ ref('gold_inputs') }} as gold
inner join labelled on gold.id = labelled.id
