select * from {{ ref('file_edits_this_run') }}
