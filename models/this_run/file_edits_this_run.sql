{% set key = 'actions.run_id, actions.source, actions.idx, actions.position, actions.path, actions.full_path' %}

with actions as (
    select distinct
        run_id,
        source,
        idx,
        position,
        path,
        full_path,
        case when action = 'capture' then 'write' else action end as action,
        via
    from {{ ref('file_actions_this_run') }}
    where action in ('write', 'modify', 'capture', 'delete') and full_path is not null
),

edits as (
    select
        {{ key }},
        max(actions.action) as action,
        max(actions.via) as via
    from actions
    group by {{ key }}
),

parts as (
    select
        *,
        {{ replace_matches('file_name', '\\A(?:\\.\\.?/)++') }} as named,
        {{ replace_matches(lines_not_in('new_text', 'old_text'), '(?:\\A\\n+|\\n+\\z)') }} as added,
        {{ replace_matches(lines_not_in('old_text', 'new_text'), '(?:\\A\\n+|\\n+\\z)') }} as removed
    from {{ ref('edit_parts_this_run') }}
)

select
    {{ key }},
    actions.action,
    actions.via,
    case
        when count(parts.added) > 0 then {{ joined(sorted_list("nullif(parts.added, '')"), '\n') }}
    end as added,
    case
        when count(parts.removed) > 0 then {{ joined(sorted_list("nullif(parts.removed, '')"), '\n') }}
    end as removed
from edits as actions
left join parts
    on
        {{ same_step('actions', 'parts') }} and actions.position = parts.position
        and (parts.file_name = '' or {{ same_file('actions.full_path', 'parts.named') }})
group by {{ key }}, actions.action, actions.via
