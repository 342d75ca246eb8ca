with files_now as (
    select * from {{ ref('plane_files') }}
),

files_before as (
    {{ last_built('plane_files', {'path': 'varchar', 'size': 'bigint', 'modified_us': 'bigint'}) }}
)

select
    files_now.path,
    files_before.path as former_path
from files_now
full outer join files_before on files_now.path = files_before.path
where
    files_now.size is distinct from files_before.size
    or files_now.modified_us is distinct from files_before.modified_us
