{% set key = {'run_id': 'varchar', 'source': 'varchar'} %}

with stored as (
    {{ rows_in_files(source('plane', 'runs'), ref('changed_files'), key) }}
    union all
    {{ rows_in_files(source('plane', 'spans'), ref('changed_files'), key) }}
    union all
    {{ rows_in_files(source('plane', 'test_cases'), ref('changed_files'), key) }}
),

file_runs as (
    select distinct
        filename,
        run_id,
        source
    from stored
    where run_id is not null and source is not null
)

select
    run_id,
    source,
    {{ path_in_plane('filename') }} as path
from file_runs
