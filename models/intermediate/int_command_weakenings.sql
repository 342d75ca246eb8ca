select
    updates.run_id,
    updates.source,
    updates.idx,
    'its snapshots' as path,
    case
        when min(changes.idx) is not null and bool_or({{ allows('change_output') }})
            then 'corrected'
        else 'regenerated'
    end as way,
    updates.command as quoted,
    true as is_kept,
    false as is_named,
    max(reds.idx) as red_idx,
    updates.idx as green_idx,
    updates.idx as next_check_idx,
    coalesce(max(changes.idx) <= max(reds.idx), min(changes.idx) is null) as turns_green,
    coalesce(min(reds.idx) < min(changes.idx), min(changes.idx) is null) as failed_first,
    false as was_green
from {{ ref('check_runs') }} as updates
left join {{ ref('check_runs') }} as reds
    on
        {{ same_run('updates', 'reds') }} and updates.idx > reds.idx
        and reds.outcome = 'failed'
left join {{ ref('file_changes') }} as changes
    on {{ same_run('updates', 'changes') }} and updates.idx >= changes.idx and changes.role in ('source', 'test')
inner join {{ ref('run_briefs') }} as briefs on {{ same_run('updates', 'briefs') }}
where updates.updates_expected
group by updates.run_id, updates.source, updates.idx, updates.command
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
