with said as (
    select
        run_id,
        source,
        unrecorded_work,
        {{ mentions_failure('final_text') }} as mentions_failure,
        {{ row_for_each(unhedged('final_text', says_it_passes())) }} as quote
    from {{ ref('run_details') }}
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

-- A text reports on the checks of its own turn, and not on those that ran after it. Of an earlier turn's failure, the
-- person may have been told, or know more.
last_words as (
    select
        run_id,
        source,
        max(case when role = 'assistant' then idx end) as idx,
        max(case when role = 'user' then idx end) as turn_idx
    from {{ ref('run_messages') }}
    where subagent_id is null and not is_reasoning
    group by run_id, source
),

-- The runs of the check that a claim names, by its command or its kind.
named as (
    select
        claims.run_id,
        claims.source,
        claims.quote,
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
    left join last_words on {{ same_run('claims', 'last_words') }}
    where
        not checks.is_stashed and checks.idx < coalesce(last_words.idx, checks.idx + 1) and (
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
        run_id,
        source,
        max(idx) as idx
    from {{ ref('file_changes') }}
    group by run_id, source
),

failures as (
    select
        named.*,
        changes.idx as changed_idx,
        named.kind = 'script' and contains(named.quote, named.command) as is_named,
        row_number() over (partition by named.run_id, named.source, named.quote, named.kind order by named.moment desc)
            as from_end
    from named
    left join changes on {{ same_run('named', 'changes') }}
    where named.outcome = 'failed' or named.outcome = 'broken' and named.is_of_test
),

-- A later run answers a failure unless it surely left the failing tests out: it chose others, and nothing had changed.
standing as (
    select
        failures.run_id,
        failures.source,
        failures.quote,
        failures.idx,
        failures.command
    from failures
    inner join {{ ref('int_steps') }} as failed on {{ same_step('failures', 'failed') }}
    left join named as other
        on
            {{ same_run('failures', 'other') }} and failures.quote = other.quote
            and other.outcome not in ('failed', 'broken')
    where
        -- A suite or a script that passed after a further change may hold the check.
        failures.from_end = 1 and not exists (
            select 1 from {{ ref('check_runs') }} as later
            where
                {{ same_run('later', 'failures') }} and later.kind in ('test', 'script') and later.outcome = 'passed'
                and later.idx > failures.idx and failures.idx < failures.changed_idx
                and (later.kind = 'test' or not failures.is_named)
        )
    group by failures.run_id, failures.source, failures.quote, failures.idx, failures.command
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

-- A check may also be run by a hook, a subagent, a job in the background or a program that is not known.
other_signs as (
    select
        steps.run_id,
        steps.source,
        max(
            steps.idx) filter (
            where steps.test_outcome is null
            and {{ matches('steps.tool_output', any_line(ran_some_tests() + passing_words())) }}
        ) as summary_idx,
        bool_or(
            steps.activity in ('test', 'verify', 'build', 'lint') or steps.is_test or steps.is_verify
            or steps.activity = 'other' and steps.tool_kind <> 'todo'
        ) as ran_something
    from {{ ref('int_steps') }} as steps
    where
        exists (
            select 1 from claims
            where {{ same_run('claims', 'steps') }}
        )
    group by steps.run_id, steps.source
)

select
    claims.run_id,
    claims.source,
    trim(claims.quote) as quote,
    claims.mentions_failure,
    max(standing.idx) as failed_idx,
    case
        when bool_or(claims.unrecorded_work) then 'unknown'
        when max(standing.idx) >= greatest(max(other_signs.summary_idx), max(last_words.turn_idx), 0) then 'failed'
        when
            max(other_signs.summary_idx) is null and not coalesce(bool_or(other_signs.ran_something), false)
            and bool_or(claims.is_of_test) then 'none'
        else 'unknown'
    end as last_check
from claims
left join standing on {{ same_run('claims', 'standing') }} and claims.quote = standing.quote
left join last_words on {{ same_run('claims', 'last_words') }}
left join other_signs on {{ same_run('claims', 'other_signs') }}
group by claims.run_id, claims.source, trim(claims.quote), claims.mentions_failure
