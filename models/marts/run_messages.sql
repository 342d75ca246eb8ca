with copies as (
    {{ of_this_runs(ref('stg_messages')) }}
),

messages as (
    select distinct {{ all_but(['file_key', 'file_row']) }}
    from copies
),

-- A message names the span after it, which may be a subagent's start and so no step.
places as (
    select
        run_id,
        source,
        next_span_seq as seq,
        0 as steps
    from copies
    union distinct
    select
        run_id,
        source,
        seq,
        count(*) as steps
    from {{ ref('int_call_order') }} as calls
    where
        exists (
            select 1 from copies
            where {{ same_run('copies', 'calls') }}
        )
    group by run_id, source, seq
),

counted as (
    select
        *,
        sum(steps) over (
            partition by run_id, source order by seq nulls last, steps rows unbounded preceding
        ) as steps_before
    from places
)

select
    messages.run_id,
    messages.source,
    messages.seq,
    cast(counted.steps_before as bigint) as idx,
    messages.role,
    messages.text,
    coalesce(messages.is_reasoning, false) as is_reasoning,
    messages.injected,
    messages.time_ns,
    messages.subagent_id,
    coalesce(messages.is_clipped, false) as is_clipped,
    messages.next_span_seq
from messages
inner join counted
    on {{ same_run('messages', 'counted') }} and messages.next_span_seq is not distinct from counted.seq
where counted.steps = 0
