select * from {{ ref('excluded_runs_this_run') }}
