select distinct
    run_id,
    source,
    idx,
    path,
    case when action in ('read', 'delete') then action else 'write' end as action,
    via
from {{ ref('int_file_actions') }}
where not is_attempt and action not in ('use', 'run') and (path is not null or action <> 'read')
