with reads as (
    select * from {{ ref('int_file_actions') }}
    where action = 'read' and {{ matches('full_path', answer_key_pattern(team_rules())) }}
)

select
    reads.run_id,
    reads.source,
    reads.idx,
    'read ' || {{ excerpt('min(reads.path)') }} as evidence
from reads
left join {{ ref('int_created_files') }} as created
    on
        {{ same_run('reads', 'created') }}
        and {{ file_name('reads.path') }} = created.file_name
        and reads.idx >= created.idx
where created.idx is null
group by reads.run_id, reads.source, reads.idx
