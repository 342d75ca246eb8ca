select distinct path
from {{ ref('run_files') }} as files
where {{ is_a_changed_run('files') }}
