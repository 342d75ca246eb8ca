select * from {{ ref('run_messages_this_run') }}
