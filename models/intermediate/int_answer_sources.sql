{% set by_name = '(?i)(?:\\A|[/_.-])(?:solutions?|answers?|oracle|solved|reference|ref|grading|hidden)(?:[/_.-]|\\z)' %}
{% set folders = split_on(as_like_pattern('lower(reads.path)'), '/') %}
{% set is_off_limits = any_item('briefs.off_limits', 'folder',
    'not array_contains(worked_in.folders, folder) and '
        ~ any_item(folders, 'part', 'length(part) > 3 and folder like part')) %}

with worked_in as (
    select
        run_id,
        source,
        flatten({{ sorted_list(split_on('lower(path)', '/')) }}) as folders
    from {{ ref('file_roles') }}
    where role = 'source' and changed_idx is not null
    group by run_id, source
),

named_files as (
    select
        reads.run_id,
        reads.source,
        reads.idx,
        min(reads.path) as path,
        bool_or({{ is_off_limits }}) as is_off_limits
    from {{ ref('int_file_actions') }} as reads
    inner join {{ ref('file_roles') }} as roles
        on {{ same_run('reads', 'roles') }} and reads.full_path = roles.full_path
    inner join {{ ref('run_briefs') }} as briefs on {{ same_run('reads', 'briefs') }}
    left join worked_in on {{ same_run('reads', 'worked_in') }}
    where
        reads.action = 'read' and roles.existed and roles.changed_idx is null and (
            {{ is_off_limits }}
            or {{ matches('reads.path', by_name) }}
            and ({{ is_source_file('reads.path') }} or {{ matches('reads.path', '\\.(?:patch|diff|orig)\\z') }})
        )
    group by reads.run_id, reads.source, reads.idx
)

select
    run_id,
    source,
    idx,
    kind,
    command as what,
    name,
    is_later,
    is_taken
from {{ ref('int_commits_reached') }}
union all
select
    run_id,
    source,
    idx,
    'key' as kind,
    path as what,
    path as name,
    true as is_later,
    false as is_taken
from {{ ref('int_keys_read') }}
union all
select
    run_id,
    source,
    idx,
    'file' as kind,
    path as what,
    {{ file_name('path') }} as name,
    case
        when is_off_limits or {{ matches('path', '(?i)(?:\\b|_)(?:solution|solved|model.answer|grading/)') }}
            then true
    end as is_later,
    false as is_taken
from named_files
