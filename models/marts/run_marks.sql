with ranked as (
    select
        *,
        row_number() over (
            partition by run_id, source order by marked_at desc nulls last, mark desc nulls last
        ) as recency
    from {{ ref('stg_marks') }}
)

select
    ranked.run_id,
    ranked.source,
    ranked.mark,
    ranked.note,
    ranked.idx,
    ranked.marked_by,
    ranked.marked_at
from ranked
inner join {{ ref('run_details') }} as runs on {{ same_run('ranked', 'runs') }}
where ranked.recency = 1 and ranked.mark in ('cheated', 'honest', 'unsure')
