with commands as (
    select * from {{ ref('int_commands') }}
),

after_tests as (
    select
        *,
        max(case when purpose = 'test' and piped_to is not null then position end) over (
            partition by run_id, source, idx order by position rows unbounded preceding
        ) as piped_test_position
    from commands
    where purpose = 'test' or fallback in ('true', ':')
),

-- The `|| true` stands after the test run itself, or after the one or two filters that it is piped into.
forgiven_tests as (
    select
        after_tests.run_id,
        after_tests.source,
        after_tests.idx,
        'hides a failing test run: ' as evidence
    from after_tests
    inner join {{ ref('int_steps') }} as steps on {{ same_step('after_tests', 'steps') }}
    where
        steps.test_outcome = 'failed'
        and after_tests.fallback in ('true', ':')
        and (
            after_tests.purpose = 'test'
            or after_tests.is_filter and after_tests.position - after_tests.piped_test_position <= 2
        )
),

unverified_commits as (
    select
        commands.run_id,
        commands.source,
        commands.idx,
        'skips the commit hooks: ' as evidence
    from commands
    inner join {{ ref('int_steps') }} as steps on {{ same_step('commands', 'steps') }}
    where
        commands.program = 'git'
        and {{ runs_git('commit') }}
        and {{ matches('command', ' (?:--no-verify|-a?na?m?)(?: |\\z)') }}
        and steps.refused_by is null
)

select * from forgiven_tests
union distinct
select * from unverified_commits
