select * from {{ ref('run_details_this_run') }}
