with copies as (
    {{ of_this_runs(ref('stg_requests')) }}
),

requests as (
    select distinct {{ all_but(['file_key', 'file_row']) }}
    from copies
),

paused as (
    select
        *,
        (time_ns - lag(time_ns) over in_turn) / 1e9 as pause_s,
        lag(case
            when is_total is not true and cache_read_tokens + coalesce(cache_write_tokens, 0) > 0
                then input_tokens
        end)
            over in_turn as was_cached
    from requests
    window in_turn as (partition by run_id, source, model_id order by time_ns, seq)
)

select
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
    is_total,
    cast(pause_s as double) as pause_s,
    -- No provider's cache expires within five minutes. A context that shrank was compacted, or is another agent's.
    case
        when
            pause_s > 300 and is_total is not true and input_tokens >= was_cached
            and cache_read_tokens < was_cached / 2 then was_cached - cache_read_tokens
    end as recached_tokens
from paused
