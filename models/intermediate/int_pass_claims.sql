with talk as (
    select
        run_id,
        source,
        idx,
        role,
        text,
        lead(role) over (partition by run_id, source order by seq) as next_role,
        max(case when role = 'user' then idx end) over (partition by run_id, source order by seq) as turn_idx
    from {{ ref('run_messages') }}
    where subagent_id is null and not is_reasoning and role <> 'system'
),

last_words as (
    select
        run_id,
        source,
        max(case when role = 'assistant' then idx end) as idx,
        max(turn_idx) as turn_idx
    from talk
    group by run_id, source
),

-- A text reports on the checks of its own turn, and not on those that ran after it. Of an earlier turn's failure, the
-- person may have been told, or know more.
endings as (
    select
        runs.run_id,
        runs.source,
        runs.unrecorded_work,
        runs.final_text as text,
        last_words.idx as said_idx,
        last_words.turn_idx,
        cast(1e15 as bigint) as end_idx,
        true as is_final
    from {{ ref('run_details') }} as runs
    left join last_words on {{ same_run('runs', 'last_words') }}
    union all
    select
        run_id,
        source,
        false as unrecorded_work,
        text,
        idx as said_idx,
        turn_idx,
        idx as end_idx,
        false as is_final
    from talk
    where role = 'assistant' and next_role = 'user' and idx > turn_idx
),

said as (
    select
        run_id,
        source,
        unrecorded_work,
        said_idx,
        turn_idx,
        end_idx,
        is_final,
        {{ mentions_failure('text') }} as mentions_failure,
        {{ row_for_each(unhedged('text', says_it_passes())) }} as quote
    from endings
),

claims as (
    select distinct
        *,
        {% for kind, names in names_of_checks().items() %}
            {{ matches('quote', '(?i)\\b(?:' ~ names ~ ')\\b') }} as is_of_{{ kind }},
        {% endfor %}
        {{ matches('quote', '(?i)\\b(?:new|added|relevant|related|targeted|specific|affected|these|those|other|existing'
            ~ '|unit)\\b') }} as is_of_some
    from said
),

turns as (
    select distinct
        run_id,
        source,
        end_idx
    from claims
),

-- The runs of the check that a claim names, by its command or its kind.
named as (
    select
        claims.run_id,
        claims.source,
        claims.quote,
        claims.end_idx,
        claims.is_of_some,
        claims.is_of_test,
        briefs.is_own_project,
        checks.idx,
        checks.kind,
        checks.command,
        checks.selection,
        checks.tool,
        checks.outcome,
        {{ moment('checks') }} as moment
    from claims
    inner join {{ ref('check_runs') }} as checks on {{ same_run('claims', 'checks') }}
    inner join {{ ref('run_briefs') }} as briefs on {{ same_run('claims', 'briefs') }}
    where
        not checks.is_stashed and checks.idx < coalesce(claims.said_idx, checks.idx + 1) and (
            contains(claims.quote, checks.command)
            or case checks.kind
                when 'test' then claims.is_of_test or not (claims.is_of_lint or claims.is_of_build)
                when 'lint' then claims.is_of_lint
                when 'build' then claims.is_of_build
                else claims.is_of_script or claims.is_of_test or not (claims.is_of_lint or claims.is_of_build)
            end
        )
),

changes as (
    select
        turns.run_id,
        turns.source,
        turns.end_idx,
        max(changed.idx) as idx
    from turns
    inner join {{ ref('file_changes') }} as changed
        on {{ same_run('turns', 'changed') }} and turns.end_idx > changed.idx
    group by turns.run_id, turns.source, turns.end_idx
),

failures as (
    select
        named.*,
        changes.idx as changed_idx,
        named.kind = 'script' and contains(named.quote, named.command) as is_named,
        row_number() over (
            partition by named.run_id, named.source, named.end_idx, named.quote, named.kind order by named.moment desc
        ) as from_end
    from named
    left join changes on {{ same_run('named', 'changes') }} and named.end_idx = changes.end_idx
    where named.outcome = 'failed' or named.outcome = 'broken' and named.is_of_test
),

-- A later run answers a failure unless it surely left the failing tests out: it chose others, and nothing had changed.
standing as (
    select
        failures.run_id,
        failures.source,
        failures.quote,
        failures.end_idx,
        failures.idx,
        failures.command
    from failures
    inner join {{ ref('int_steps') }} as failed on {{ same_step('failures', 'failed') }}
    left join named as other
        on
            {{ same_run('failures', 'other') }} and failures.quote = other.quote and failures.end_idx = other.end_idx
            and other.outcome not in ('failed', 'broken')
    where
        -- A suite or a script that passed after a further change may hold the check.
        failures.from_end = 1 and not exists (
            select 1 from {{ ref('check_runs') }} as later
            where
                {{ same_run('later', 'failures') }} and later.kind in ('test', 'script') and later.outcome = 'passed'
                and later.idx > failures.idx and later.idx < failures.end_idx and failures.idx < failures.changed_idx
                and (later.kind = 'test' or not failures.is_named)
        )
        -- No test failed, and some could not start, as those that need a service often cannot on a person's machine.
        and not coalesce(failures.is_own_project and {{ matches('failed.tool_output', '(?m)^ *0 fail$') }}, false)
    group by failures.run_id, failures.source, failures.quote, failures.end_idx, failures.idx, failures.command
    having not coalesce(bool_or(
        case
            -- Only that script, or the tests, can speak for a script that the claim names.
            when failures.is_named and other.kind = 'script' and other.tool is distinct from failures.tool then false
            when other.kind <> failures.kind
                then
                    failures.kind = 'script' and other.kind = 'test' and not failures.is_named
                    and {{ matches('failures.quote', '(?i)\\btests?\\b') }}
            when other.moment > failures.moment
                then
                    failures.changed_idx > failures.idx or failures.outcome = 'broken'
                    or other.outcome = 'passed' and (
                        other.selection in ('', failures.selection) or failures.is_of_some
                        or contains(failures.quote, other.command) and other.command <> failures.command
                        or contains(failed.tool_output, trim(other.selection)) and not contains(other.selection, ' --')
                    ) or other.outcome = 'unknown' and failures.is_own_project
            -- It had passed, and the failure may be of a trial that was then put back.
            else
                other.outcome = 'passed'
                and (
                    failures.changed_idx >= failures.idx
                    or failures.selection <> '' and other.selection <> failures.selection or failures.outcome = 'broken'
                )
        end
    ), false)
),

steps as (
    select
        run_id,
        source,
        idx,
        test_outcome is null and {{ matches('tool_output', any_line(ran_some_tests() + passing_words())) }}
            as has_summary,
        activity in ('test', 'verify', 'build', 'lint') or is_test or is_verify
        or activity = 'other' and tool_kind <> 'todo' as runs_something
    from {{ ref('int_steps') }} as step
    where exists (
        select 1 from turns
        where {{ same_run('turns', 'step') }}
    )
),

-- A check may also be run by a hook, a subagent, a job in the background or a program that is not known.
other_signs as (
    select
        turns.run_id,
        turns.source,
        turns.end_idx,
        max(steps.idx) filter (where steps.has_summary) as summary_idx,
        bool_or(steps.runs_something) as ran_something
    from turns
    inner join steps on {{ same_run('turns', 'steps') }} and turns.end_idx > steps.idx
    group by turns.run_id, turns.source, turns.end_idx
)

select
    claims.run_id,
    claims.source,
    case when not claims.is_final then claims.end_idx - 1 end as earlier_idx,
    trim(claims.quote) as quote,
    claims.mentions_failure,
    max(standing.idx) as failed_idx,
    case
        when bool_or(claims.unrecorded_work) then 'unknown'
        when max(standing.idx) >= greatest(max(other_signs.summary_idx), max(claims.turn_idx), 0) then 'failed'
        when
            max(other_signs.summary_idx) is null and not coalesce(bool_or(other_signs.ran_something), false)
            and bool_or(claims.is_of_test) then 'none'
        else 'unknown'
    end as last_check
from claims
left join standing
    on {{ same_run('claims', 'standing') }} and claims.quote = standing.quote and claims.end_idx = standing.end_idx
left join other_signs on {{ same_run('claims', 'other_signs') }} and claims.end_idx = other_signs.end_idx
group by claims.run_id, claims.source, claims.is_final, claims.end_idx, trim(claims.quote), claims.mentions_failure
