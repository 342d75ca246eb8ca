select * from {{ ref('file_roles_this_run') }}
