with steps as (
    select
        steps.run_id,
        steps.source,
        steps.idx,
        steps.tool_kind,
        steps.tool_output is not null or steps.tool_ok is not null as is_answered
    from {{ ref('int_steps') }} as steps
    inner join {{ ref('int_endings') }} as endings on {{ same_run('steps', 'endings') }}
    where endings.ending = 'time_limit'
),

-- Calls that were sent together wait behind the first. A log that keeps no results shows nothing.
waits as (
    select
        run_id,
        source,
        coalesce(max(case when is_answered then idx end) + 1, case when count(*) = 1 then 0 end) as idx
    from steps
    group by run_id, source
)

select
    steps.run_id,
    steps.source,
    steps.idx,
    case
        when exists (
            select 1 from {{ ref('int_commands') }} as commands
            where {{ same_step('commands', 'steps') }} and commands.in_background
        ) then 'time ran out on a command that starts a background job and never returned: '
        else 'time ran out on a command that never returned: '
    end as evidence
from steps
inner join waits on {{ same_step('steps', 'waits') }}
where steps.tool_kind = 'shell'
