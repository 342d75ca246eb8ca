with distinct_rows as (
    select distinct * from {{ ref('stg_runs') }}
)

select
    *,
    count(*) over (partition by run_id, source) as versions
from distinct_rows
