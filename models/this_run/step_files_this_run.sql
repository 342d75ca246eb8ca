select distinct
    run_id,
    source,
    idx,
    path,
    case when action in ('read', 'delete') then action else 'write' end as action,
    via
from {{ ref('file_actions_this_run') }}
where action not in ('use', 'run') and (path is not null or action <> 'read')
