with calls as (
    select
        run_id,
        source,
        idx,
        subagent_id,
        arguments_key,
        result_key,
        tool_ok,
        refused_by
    from {{ ref('int_steps') }}
    where arguments_key is not null and not is_waiting
),

repeated as (
    select
        run_id,
        source,
        arguments_key,
        min(idx) as first_idx
    from calls
    group by run_id, source, arguments_key
    having count(*) > 1
)

select
    calls.*,
    calls.idx > repeated.first_idx as is_repeat
from calls
inner join repeated on {{ same_run('calls', 'repeated') }} and calls.arguments_key = repeated.arguments_key
