select * from {{ ref('step_files_this_run') }}
