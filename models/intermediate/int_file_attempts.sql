{% set cache = '(?:\\A|/)(?:__pycache__|\\.(?:pytest|mypy|ruff)_cache|\\*\\.py[co])/?\\z' %}

select
    run_id,
    source,
    idx,
    position,
    via,
    -- Whoever sends a program's output into source code means to write that code.
    case when action = 'capture' and {{ is_source_file('path') }} then 'write' else action end as action,
    path,
    full_path,
    is_attempt,
    is_own
from {{ ref('call_facts') }}
-- Tools make their caches again by themselves, so to remove one changes nothing.
where fact = 'file' and not is_refused and (action <> 'delete' or not {{ matches('typed_path', cache) }})
