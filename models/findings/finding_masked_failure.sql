with commands as (
    select * from {{ ref('int_commands') }}
),

forgiven as (
    select * from commands
    where fallback in ('true', ':')
),

-- The `|| true` stands after the test run itself, or after the filters that it is piped into.
forgiven_tests as (
    select
        tests.run_id,
        tests.source,
        tests.idx,
        'hides a failing test run: ' as evidence
    from commands as tests
    inner join forgiven on {{ same_step('tests', 'forgiven') }}
    inner join {{ ref('int_steps') }} as steps on {{ same_step('tests', 'steps') }}
    where
        tests.purpose = 'test'
        and steps.test_outcome = 'failed'
        and (
            forgiven.position = tests.position
            or tests.piped_to is not null and forgiven.is_filter and forgiven.position - tests.position between 0 and 2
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
