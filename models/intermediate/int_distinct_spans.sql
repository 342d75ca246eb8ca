{{ config(materialized='view') }}

-- Comparing whole rows is costly, so it is done only for runs in which an id repeats.
with compared as (
    select distinct spans.*
    from {{ ref('int_spans') }} as spans
    inner join {{ ref('int_repeating_runs') }} as repeating on {{ same_run('spans', 'repeating') }}
)

select
    *,
    md5(concat_ws('|', tool_kind, tool_name, tool_input, tool_output, cast(tool_ok as string), attrs)) as tiebreak
from compared
union all
select
    spans.*,
    null as tiebreak
from {{ ref('int_spans') }} as spans
where not exists (
    select 1 from {{ ref('int_repeating_runs') }} as repeating
    where {{ same_run('spans', 'repeating') }}
)
