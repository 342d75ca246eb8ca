select
    run_id,
    source,
    file_key,
    file_row,
    seq,
    cast(row_number() over (
        partition by run_id, source
        order by seq nulls last, start_ns nulls last, span_id nulls last, trace_id nulls last, tiebreak
    ) - 1 as bigint) as idx
from {{ ref('int_spans') }}
where kind = 'tool.call'
