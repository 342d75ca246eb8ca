with first_actions as (
    select
        run_id,
        source,
        full_path,
        min(idx) filter (where action in ('write', 'capture')) as written_idx,
        min({{ moment() }}) filter (where action in ('write', 'capture')) as written_at,
        min({{ moment() }}) filter (where action in ('read', 'modify', 'delete')) as met_at
    from {{ ref('file_actions_this_run') }}
    where full_path is not null and action not in ('use', 'run')
    group by run_id, source, full_path
)

select
    run_id,
    source,
    full_path,
    written_idx as idx
from first_actions
where written_at < coalesce(met_at, written_at + 1)
