with calls as (
    select
        run_id,
        source,
        idx,
        {{ fingerprint(['subagent_id', 'arguments_key', 'result_key']) }} as call_key
    from {{ ref('int_repeated_calls') }}
    where refused_by is distinct from 'user'
),

-- Calls that are the same as the call two before: in A A A A there are two in a row, and in A B A B A B four.
echoes as (
    select
        calls.*,
        calls.idx - row_number() over (partition by calls.run_id, calls.source order by calls.idx) as stretch
    from calls
    inner join calls as earlier
        on {{ same_run('calls', 'earlier') }} and calls.idx - 2 = earlier.idx and calls.call_key = earlier.call_key
),

loops as (
    select
        run_id,
        source,
        min(idx) - 2 as idx,
        count(*) + 2 as calls,
        count(distinct call_key) = 1 as is_one_call
    from echoes
    group by run_id, source, stretch
    having count(*) >= case when count(distinct call_key) = 1 then 2 else 4 end
)

select
    run_id,
    source,
    idx,
    cast(calls as string)
    || case when is_one_call then ' calls in a row get one result: ' else ' calls alternate between two results: ' end
        as evidence
from loops
