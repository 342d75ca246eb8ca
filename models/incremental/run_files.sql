{{ config(meta={'keep': 'by_run'}) }}

with run_files_before as (
    {{ last_built('run_files', {'run_id': 'varchar', 'source': 'varchar', 'path': 'varchar'}) }}
),

-- A changed run may also have rows in files that did not change.
in_unchanged_files as (
    select run_files_before.*
    from run_files_before
    inner join {{ changed(ref('changed_runs')) }} as changed_runs
        on run_files_before.run_id = changed_runs.run_id and run_files_before.source = changed_runs.source
    left join {{ ref('changed_files') }} as changed_files on run_files_before.path = changed_files.former_path
    where changed_files.former_path is null
)

select * from {{ ref('changed_file_runs') }}
union all
select * from in_unchanged_files
