select * from {{ ref('command_labels_this_run') }}
