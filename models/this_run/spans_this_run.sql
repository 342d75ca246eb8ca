with spans as (
    {{ of_this_runs(ref('stg_spans')) }}
)

select
    run_id,
    source,
    file_key,
    file_row,
    kind,
    trace_id,
    span_id,
    seq,
    start_ns
from spans
