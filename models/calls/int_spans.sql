with spans as (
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
    from ({{ of_this_runs(ref('stg_spans')) }}) as stored
),

repeated_ids as (
    select
        run_id,
        source
    from spans
    group by run_id, source, trace_id, span_id
    having count(*) > 1
),

repeating as (
    select distinct * from repeated_ids
),

suspects as (
    select spans.*
    from spans
    inner join repeating on {{ same_run('spans', 'repeating') }}
),

-- Comparing whole rows is costly, so it is done only for runs in which an id repeats.
copies as (
    select stored.*
    from {{ ref('stg_spans') }} as stored
    inner join suspects on {{ same_row('stored', 'suspects') }}
),

compared as (
    select
        {{ all_but(['file_key', 'file_row']) }},
        min({{ struct_of({'file_key': 'file_key', 'file_row': 'file_row'}) }}) as first_copy
    from copies
    group by all
)

select
    run_id,
    source,
    first_copy.file_key,
    first_copy.file_row,
    kind,
    trace_id,
    span_id,
    seq,
    start_ns,
    md5(concat_ws('|', tool_kind, tool_name, tool_input, tool_output, cast(tool_ok as string), attrs)) as tiebreak
from compared
union all
select
    spans.*,
    null as tiebreak
from spans
where not exists (
    select 1 from repeating
    where {{ same_run('spans', 'repeating') }}
)
