select * from {{ ref('subagent_starts_this_run') }}
