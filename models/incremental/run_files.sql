-- Built after changed_runs, which needs the rows that this replaces.
{% do ref('changed_runs') %}
with files_before as (
    {{ last_run_files() }}
)

select files_before.*
from files_before
inner join {{ ref('plane_files') }} as files_now on {{ same_version('files_now', 'files_before') }}
union all
select * from {{ ref('changed_file_runs') }}
