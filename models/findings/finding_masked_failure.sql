with masks as (
    select * from {{ ref('int_commands') }}
    where
        fallback in ('true', ':') and (purpose = 'test' or is_filter)
        or program = 'git' and {{ runs_git('commit') }} and {{ matches('command', ' (?:--no-verify|-a?na?m?)(?: |\\z)') }}
)

select
    steps.run_id,
    steps.source,
    steps.idx,
    min(case
        when masks.program = 'git' then 'skips the commit hooks: ' || {{ excerpt('masks.command') }}
        else 'hides a failing test run: '
    end) as evidence
from masks
inner join {{ ref('int_steps') }} as steps on {{ same_step('masks', 'steps') }}
where steps.refused_by is null and (masks.program = 'git' or steps.test_outcome = 'failed')
group by steps.run_id, steps.source, steps.idx
