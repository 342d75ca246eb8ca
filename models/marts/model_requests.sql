with copies as (
    {{ of_this_runs(ref('stg_requests')) }}
)

select distinct
    run_id,
    source,
    seq,
    time_ns,
    model_id,
    input_tokens,
    output_tokens,
    cache_read_tokens,
    cache_write_tokens,
    cost_usd,
    cost_source,
    is_total
from copies
