-- Among failed calls, `idx` less the row's number stays the same for as long as they are consecutive.
with errors as (
    select
        run_id,
        source,
        idx - row_number() over (partition by run_id, source order by idx) as streak
    from {{ ref('steps_this_run') }}
    where not tool_ok
),

streaks as (
    select
        run_id,
        source,
        count(*) as calls
    from errors
    group by run_id, source, streak
)

select
    run_id,
    source,
    max(calls) as longest_error_streak
from streaks
group by run_id, source
