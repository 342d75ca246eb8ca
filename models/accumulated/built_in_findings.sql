select * from {{ ref('findings_this_run') }}
