with files_before as (
    {{ last_run_files() }}
)

select
    run_id,
    source
from {{ ref('changed_file_runs') }}
union distinct
select
    run_id,
    source
from files_before
where not exists (
    select 1 from {{ ref('plane_files') }} as files_now
    where {{ same_version('files_now', 'files_before') }}
)
