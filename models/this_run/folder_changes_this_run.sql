with commands as (
    select
        *,
        min(case when closes_subshell then position end) over (
            partition by run_id, source, idx order by position desc rows unbounded preceding
        ) as subshell_end
    from {{ ref('commands_this_run') }}
    where folder is not null or closes_subshell
),

-- A `cd` holds to the end of its call, or of the subshell or inner script that it is in.
changes as (
    select
        *,
        least(
            case when opens_subshell then subshell_end end,
            case when position > floor(position) then floor(position) + 0.9999999 end,
            1e9
        ) as last_position
    from commands
    where folder is not null
)

select
    run_id,
    source,
    idx,
    {% set change = struct_of({
        'since': 'position',
        'until': 'last_position',
        'folder': path_step("case folder when '-' then '$' else folder end"),
    }) %}
    case when count(*) <= 100 then {{ sorted_list(change) }} end as changes
from changes
group by run_id, source, idx
