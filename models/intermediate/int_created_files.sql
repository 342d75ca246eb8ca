-- By name, as a log need not say which folder a relative path is in.
with first_actions as (
    select
        run_id,
        source,
        {{ file_name('path') }} as file_name,
        min(idx) filter (where action in ('write', 'capture')) as written_idx,
        min(idx) filter (where action in ('read', 'modify', 'delete')) as used_idx
    from {{ ref('int_file_actions') }}
    where path is not null
    group by run_id, source, {{ file_name('path') }}
)

select
    run_id,
    source,
    file_name,
    written_idx as idx
from first_actions
where written_idx <= coalesce(used_idx, written_idx)
