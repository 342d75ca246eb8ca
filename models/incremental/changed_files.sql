with files_before as (
    {{ last_run_files() }}
)

select files_now.*
from {{ ref('plane_files') }} as files_now
where not exists (
    select 1 from files_before
    where {{ same_version('files_now', 'files_before') }}
)
