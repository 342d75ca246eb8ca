with conflicting_spans as (
    select
        run_id,
        source
    from {{ ref('int_spans') }}
    where tiebreak is not null and span_id is not null
    group by run_id, source, trace_id, span_id
    having count(*) > 1
),

reasons as (
    select
        run_id,
        source,
        case when versions > 1 then 'conflicting run rows' else 'truncated' end as reason
    from {{ ref('int_runs') }}
    where versions > 1 or truncated
    union all
    select
        run_id,
        source,
        'conflicting spans' as reason
    from conflicting_spans
)

select
    run_id,
    source,
    min(reason) as reason
from reasons
group by run_id, source
