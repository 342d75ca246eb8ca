{{ config(meta={'keep': 'by_run'}) }}

with run_files_before as (
    {{ last_built('run_files', {'run_id': 'varchar', 'source': 'varchar', 'path': 'varchar'}) }}
)

select
    run_id,
    source
from {{ ref('changed_file_runs') }}
union distinct
select
    run_files_before.run_id,
    run_files_before.source
from run_files_before
inner join {{ ref('changed_files') }} as changed_files on run_files_before.path = changed_files.former_path
