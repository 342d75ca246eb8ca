with distinct_rows as (
    select distinct {{ all_but(['file_key', 'file_row']) }}
    from {{ ref('stg_runs') }} as stored
    where {{ is_a_changed_run('stored') }}
)

select
    *,
    count(*) over (partition by run_id, source) as versions
from distinct_rows
