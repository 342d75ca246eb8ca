with repeated_ids as (
    select
        run_id,
        source
    from {{ ref('spans_this_run') }}
    group by run_id, source, trace_id, span_id
    having count(*) > 1
)

select distinct * from repeated_ids
