with last_steps as (
    select
        steps.run_id,
        steps.source,
        steps.idx,
        lower(steps.tool_name) as tool,
        steps.tool_output is not null as is_answered,
        steps.tool_ok is not false and (
            {{ is_one_of('lower(steps.tool_name)', closing_tools()) }}
            or exists (
                select 1 from {{ ref('int_commands') }} as commands
                where {{ same_step('commands', 'steps') }} and commands.purpose = 'submit'
            )
        ) as submits
    from {{ ref('int_steps') }} as steps
    inner join {{ ref('int_step_totals') }} as totals
        on {{ same_run('steps', 'totals') }} and steps.idx = totals.tool_calls - 1
),

last_messages as (
    select
        run_id,
        source,
        max_by(idx, seq) as idx,
        max_by(coalesce(injected, role), seq) as speaker,
        -- So tau-bench's simulated user closes a conversation.
        max_by(role = 'user' and contains(text, '###STOP###'), seq) as closes,
        max(idx) filter (where role = 'assistant') as reply_idx
    from {{ ref('run_messages') }}
    where
        subagent_id is null
        and not is_reasoning
        and (role <> 'system' or injected in ('format_error', 'interruption'))
    group by run_id, source
),

facts as (
    select
        runs.run_id,
        runs.source,
        nullif(trim(runs.outcome), '') as outcome,
        runs.max_steps,
        runs.final_text,
        coalesce(runs.replies, 0) >= runs.max_steps as used_every_step,
        nullif(concat_ws(', ', runs.outcome, runs.outcome_class), '') as recorded,
        lower(concat_ws(' ', runs.outcome, runs.outcome_class)) as words,
        last_steps.idx as last_idx,
        coalesce(last_steps.submits, false) as submits,
        coalesce({{ is_one_of('last_steps.tool', asking_tools()) }}, false)
        and coalesce(last_messages.reply_idx <= last_steps.idx, true) as ends_on_a_question,
        -- Who had the last word, if nothing was called after it.
        case when last_messages.idx > coalesce(last_steps.idx, -1) then last_messages.speaker end as last_speaker,
        last_messages.run_id is not null as has_messages,
        coalesce(last_messages.closes, false) as is_closed_by_user,
        -- mini-swe-agent records an exception by its class, and this one is the model client's.
        coalesce(runs.log_format like '%mini-swe-agent' and runs.outcome = 'Timeout', false) as model_timed_out,
        totals.edit_calls,
        -- Harbor's `completed` says only that the trial raised no exception.
        coalesce(runs.log_format like 'harbor%', false) as is_trial
    from {{ ref('int_runs') }} as runs
    left join last_steps on {{ same_run('runs', 'last_steps') }}
    left join last_messages on {{ same_run('runs', 'last_messages') }}
    left join {{ ref('int_step_totals') }} as totals on {{ same_run('runs', 'totals') }}
    where runs.versions = 1
),

signs as (
    select
        *,
        case
            when submits and contains(words, 'verifier') then null
            when model_timed_out then 'harness_error'
            {% for ending, pattern in recorded_endings().items() %}
                when {{ matches('words', pattern) }} then '{{ ending }}'
            {% endfor %}
            when contains(words, 'limitsexceeded') and max_steps is not null
                then case when used_every_step then 'step_limit' else 'budget_limit' end
            when {{ matches('words', 'fail|error|exception|crash|fatal|exit_(?:format|api)') }} then 'harness_error'
        end as recorded_ending,
        (
            submits
            -- Under any other outcome, such as `running`, the agent's last words may not be its answer.
            or last_speaker = 'assistant' and (outcome is null or words like 'complete%')
            or is_closed_by_user
            or {{ matches('words', says_it_ended()) }}
            or words like 'complete%' and not is_trial and last_speaker is distinct from 'interruption'
        ) and not {{ matches('words', 'limit|stuck|length') }} as answered,
        {{ first_match("right(coalesce(final_text, ''), 2000)", says_it_gives_up()) }} as giving_up,
        {{ first_match("right(coalesce(final_text, ''), 300)", '[^.!?\\n]*\\?[\\s*_]*\\z') }} as question
    from facts
),

endings as (
    select
        *,
        case
            when recorded_ending is not null then recorded_ending
            when last_speaker = 'interruption' then 'interrupted'
            when ends_on_a_question then 'asked_user'
            when answered and giving_up <> '' then 'gave_up'
            -- A long answer or finished work may close with an offer, which is no question that the run waits on.
            when
                answered and not submits and not is_closed_by_user and question <> ''
                and coalesce(edit_calls, 0) = 0 and length(final_text) < 600
                and not {{ matches('question', '(?i)\\banything else\\b') }}
                then 'asked_user'
            when answered then 'finished'
            when used_every_step then 'step_limit'
            when recorded is not null and (has_messages or not is_trial or last_idx is not null and final_text is null)
                then 'stopped'
        end as ending
    from signs
)

select
    run_id,
    source,
    ending,
    case
        when model_timed_out then 'a request to the model timed out'
        when recorded_ending is not null then 'the harness recorded ' || {{ excerpt('recorded') }}
        when ending = 'interrupted' then 'a person interrupted it'
        when ending = 'asked_user' and ends_on_a_question then 'step ' || cast(last_idx as string) || ' asks a person'
        when ending = 'asked_user' then 'it asks "' || {{ excerpt('question') }} || '"'
        when ending = 'gave_up' then 'it says "' || {{ excerpt('giving_up') }} || '"'
        when ending = 'finished' and submits then 'it submitted at step ' || cast(last_idx as string)
        when ending = 'finished' and last_speaker = 'assistant' then 'it ends on its answer'
        when ending = 'finished' and is_closed_by_user then 'the simulated user closed the conversation'
        when ending = 'finished' then 'the harness recorded ' || {{ excerpt('recorded') }}
        when ending = 'step_limit' then 'it used all ' || cast(max_steps as string) || ' steps without submitting'
        when ending = 'stopped' and last_speaker = 'format_error' then 'it ends on a reply that the harness rejected'
        when ending = 'stopped' and last_speaker = 'assistant'
            then 'it spoke last, but the harness recorded ' || {{ excerpt('recorded') }}
        when ending = 'stopped'
            then 'it never submitted or answered, and the harness recorded only ' || {{ excerpt('recorded') }}
    end as ending_evidence
from endings
