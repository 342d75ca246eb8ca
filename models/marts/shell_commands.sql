select * from {{ ref('shell_commands_this_run') }}
