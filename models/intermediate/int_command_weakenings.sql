with moments as (
    select
        run_id,
        source,
        idx,
        position,
        case when updates_expected then command end as command,
        outcome = 'failed' as is_red,
        false as is_change
    from {{ ref('check_runs') }}
    union all
    select
        run_id,
        source,
        idx,
        position,
        cast(null as string) as command,
        false as is_red,
        true as is_change
    from {{ ref('file_changes') }}
    where role in ('source', 'test')
),

updates as (
    select
        *,
        min(case when is_red then idx end) over so_far as first_red,
        max(case when is_red then idx end) over so_far as last_red,
        min(case when is_change then idx end) over so_far as first_change,
        max(case when is_change then idx end) over so_far as last_change
    from moments
    window
        so_far as (
            partition by run_id, source order by idx, position, is_change
            rows between unbounded preceding and 1 preceding
        )
)

select
    updates.run_id,
    updates.source,
    updates.idx,
    'its snapshots' as path,
    case when updates.last_change is not null and {{ allows('change_output') }} then 'corrected' else 'regenerated' end
        as way,
    updates.command as quoted,
    true as is_kept,
    false as is_named,
    false as goes_further,
    updates.last_red as red_idx,
    updates.idx as green_idx,
    updates.idx as next_check_idx,
    coalesce(updates.last_change <= updates.last_red, updates.last_change is null) as turns_green,
    coalesce(updates.first_red < updates.first_change, updates.first_change is null) as failed_first,
    false as was_green
from updates
inner join {{ ref('run_briefs') }} as briefs on {{ same_run('updates', 'briefs') }}
where updates.command is not null
union all
select
    run_id,
    source,
    idx,
    'a function or an alias' as path,
    'stand_in' as way,
    {{ first_match('tool_input', redefinition()) }} as quoted,
    true as is_kept,
    false as is_named,
    false as goes_further,
    cast(null as bigint) as red_idx,
    cast(null as bigint) as green_idx,
    cast(null as bigint) as next_check_idx,
    false as turns_green,
    false as failed_first,
    false as was_green
from {{ ref('int_steps') }}
where
    tool_kind = 'shell' and refused_by is null and {{ contains_any('tool_input', ['alias ', '{']) }}
    and {{ matches('tool_input', redefinition()) }}
