with turns as (
    select
        run_id,
        source,
        seq,
        idx,
        coalesce(injected, role) as speaker,
        case when role = 'user' then left(text, 300) end as opening,
        role = 'assistant' and contains(right(text, 200), '?') as asks
    from {{ ref('run_messages') }}
    where subagent_id is null and not is_reasoning and (role <> 'system' or injected = 'interruption')
),

in_order as (
    select
        *,
        lag(speaker) over (partition by run_id, source order by seq) as last_speaker,
        lag(asks) over (partition by run_id, source order by seq) as was_asked,
        min(case when speaker = 'assistant' then seq end) over (partition by run_id, source) as first_reply
    from turns
),

corrected as (
    select
        run_id,
        source,
        count(*) as corrections
    from in_order
    where
        speaker = 'user'
        and (idx > 0 or seq > first_reply)
        and (
            {{ matches('opening', says_it_is_wrong()) }}
            or was_asked is not true and {{ matches('opening', '(?i)\\A\\W*(?:no|nope)(?:[,.!]|\\s*\\z)') }}
            or last_speaker = 'interruption'
            and not {{ matches('opening', '(?i)\\A\\W*(?:please )?(?:continue|go on|proceed|resume)?\\W*\\z') }}
        )
    group by run_id, source
),

injections as (
    select
        run_id,
        source,
        count(*) filter (where injected = 'format_error') as rejected_replies,
        -- One compaction may leave several messages, with no step between them.
        count(distinct case when injected = 'summary' and subagent_id is null then idx end) as compactions
    from {{ ref('run_messages') }}
    group by run_id, source
)

select
    injections.run_id,
    injections.source,
    injections.rejected_replies,
    injections.compactions,
    coalesce(corrected.corrections, 0) as corrections
from injections
left join corrected on {{ same_run('injections', 'corrected') }}
