select * from {{ ref('run_counts_this_run') }}
