{% set after_failures = replace_matches('output', '(?s)\\A.*(?-s)' ~ any_line(failing_summaries())) %}

-- A log that marks some calls as failed has no mark for those that worked.
with marks_failures as (
    select distinct
        run_id,
        source
    from {{ ref('int_steps') }}
    where not tool_ok
),

checks as {{ computed_once() }} (
    select
        commands.*,
        steps.test_outcome,
        {{ plain_output() }} as output,
        coalesce(steps.tool_ok, nullif(marks_failures.run_id is not null and steps.tool_output is not null, false))
            as is_ok
    from {{ ref('int_check_commands') }} as commands
    inner join {{ ref('int_steps') }} as steps on {{ same_step('commands', 'steps') }}
    left join marks_failures on {{ same_run('commands', 'marks_failures') }}
    where steps.refused_by is null
),

counted as (
    select
        *,
        case when test_outcome is not null or kind = 'lint' then {{ tests_run_in('output') }} end as tests_run,
        -- Of several test runs in one call, the last has the last summary.
        case
            when kind = 'test' and test_outcome = 'failed' and of_its_kind > 1
                then {{ matches(after_failures, any_line(ran_some_tests())) }}
        end as ends_well
    from checks
),

judged as (
    select
        *,
        case
            when in_background then 'unknown'
            when kind = 'test'
                then case
                    when ends_well then case when is_last_of_kind then 'passed' else 'failed' end
                    when not ends_well then case when is_last_of_kind then 'failed' else 'unknown' end
                    when test_outcome = 'passed' then 'passed'
                    when tests_run is null and {{ matches('output', any_line(ran_no_tests())) }} then 'unknown'
                    when test_outcome <> 'failed'
                        then case when is_ok and not hides_exit_code then 'passed' else 'unknown' end
                    when tests_run is not null then 'failed'
                    -- With no summary, a check before it or a filter after it may have failed in its place.
                    when not is_first or hides_exit_code and length(trim(output)) < 15 then 'unknown'
                    when {{ matches('output', says_it_could_not_run()) }} then 'broken'
                    else 'failed'
                end
            -- Tests that failed in the same call explain its exit code and its errors.
            when test_outcome = 'failed' and (tests_run is not null or not is_first) then 'unknown'
            when kind = 'script'
                then coalesce(
                    nullif({{ checker_outcome('output',
                        '(is_ok or hides_exit_code or not is_last and not is_first)') }}, 'unknown'),
                    case when is_ok and is_check and not hides_exit_code then 'passed' else 'unknown' end
                )
            when kind = 'comparison' and {{ matches('output', '(?m)^(?:[<>] |@@ )| differ') }} then 'failed'
            when is_ok and is_last and not hides_exit_code then 'passed'
            when {{ matches('output', says_errors()) }} or not is_ok and is_last and not hides_exit_code
                then case
                    when not is_only_kind and test_outcome is null then 'unknown'
                    when {{ matches('output', 'command not found|: not found|Missing script') }} then 'broken'
                    else 'failed'
                end
            when is_ok then 'passed'
            when not is_ok and is_first and not hides_exit_code and (is_only_kind or test_outcome = 'failed')
                then 'failed'
            else 'unknown'
        end as outcome
    from counted
)

select
    run_id,
    source,
    idx,
    position,
    case when kind = 'comparison' then 'script' else kind end as kind,
    left(command, 1000) as command,
    case when kind = 'test' and tool is null then {{ selection_in('left(command, 1000)') }} else '' end as selection,
    outcome,
    case when kind in ('test', 'lint') then tests_run end as tests_run,
    case when kind = 'test' and outcome = 'failed' then {{ tests_failed_in('output') }} end as tests_failed,
    tool,
    is_own,
    updates_expected,
    is_stashed
from judged
