with stored as (
    {% for table in plane_tables() %}
        {{ rows_in_files(table, ref('changed_files'), {'run_id': 'varchar', 'source': 'varchar'}) }}
        {{ 'union all' if not loop.last }}
    {% endfor %}
),

file_runs as (
    select
        filename,
        run_id,
        source,
        count(*) as row_count
    from stored
    where run_id is not null and source is not null
    group by filename, run_id, source
)

select
    file_runs.run_id,
    file_runs.source,
    files.path,
    files.size,
    files.modified_us,
    files.rules,
    file_runs.row_count
from file_runs
inner join {{ ref('changed_files') }} as files on {{ path_in_plane('file_runs.filename') }} = files.path
