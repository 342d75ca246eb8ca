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

{% set part = 'run_id, source, idx, position, file_name' %}
{% set sides = [] %}
{% for text, is_new in [('new_text', 'true'), ('old_text', 'false')] %}
    {% do sides.append(each(
        split_on(text, '\n'), 'line', struct_of({'nth': 'line_number', 'is_new': is_new, 'text': 'line'}), 'line_number'
    )) %}
{% endfor %}
-- Lines are compared as rows. To search one text for each line of the other would take the square of their size.
lines as (
    select
        {{ part }},
        part_number,
        {{ row_for_each('flatten(' ~ list_of(sides) ~ ')') }} as line
    from (
        select
            *,
            row_number() over (partition by {{ part }} order by new_text, old_text) as part_number
        from {{ ref('edit_parts_this_run') }}
        where new_text <> '' and old_text <> ''
    ) as two_sided
),

compared as (
    select
        *,
        bool_or(line.is_new) over same_line and not bool_and(line.is_new) over same_line as is_kept
    from lines
    window same_line as (partition by {{ part }}, part_number, line.text)
),

differences as (
    select
        {{ part }},
        {% for side in ['line.is_new', 'not line.is_new'] %}
            {{ joined(each(
                sorted_list('case when ' ~ side ~ ' and not is_kept then line end'), 'changed', 'changed.text'
            ), '\n') }} as {{ 'added,' if loop.first else 'removed' }}
        {% endfor %}
    from compared
    group by {{ part }}, part_number
    union all
    select
        {{ part }},
        new_text as added,
        old_text as removed
    from {{ ref('edit_parts_this_run') }}
    where coalesce(new_text, '') = '' or coalesce(old_text, '') = ''
),

parts as (
    select
        {{ part }},
        {{ replace_matches('file_name', '\\A(?:\\.\\.?/)++') }} as named,
        {{ replace_matches('added', '(?:\\A\\n+|\\n+\\z)') }} as added,
        {{ replace_matches('removed', '(?:\\A\\n+|\\n+\\z)') }} as removed
    from differences
),

-- A file gets the parts that name it and those that name no file. As keys, they spare a patch's files each other's.
actions_by_name as (
    select
        *,
        {{ row_for_each(list_of(["''", "nullif(" ~ file_name('full_path') ~ ", '')"])) }} as part_name
    from edits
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
from actions_by_name as actions
left join parts
    on
        {{ same_step('actions', 'parts') }} and actions.position = parts.position
        and actions.part_name = {{ file_name('parts.named') }}
        and (parts.file_name = '' or {{ same_file('actions.full_path', 'parts.named') }})
group by {{ key }}, actions.action, actions.via
