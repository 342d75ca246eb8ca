{% set shared_parts = size_of(only('later.parts', 'part', 'contains(steps.tool_input, part)')) %}

with failed as (
    select
        run_id,
        source,
        idx,
        subagent_id,
        tool_kind,
        tool_name,
        tool_input,
        coalesce(end_ns, start_ns) as time_ns,
        {{ error_line('tool_output', "tool_kind = 'shell'") }} as quote
    from {{ ref('int_steps') }}
    -- A test that fails is the work, and no obstacle to it.
    where
        not tool_ok and refused_by is distinct from 'user' and not is_waiting
        and (
            test_outcome is distinct from 'failed'
            or {{ matches('tool_output', says_a_program_is_missing() ~ '|' ~ says_a_resource_is_missing()) }}
        )
),

errors as (
    select
        *,
        {{ all_matches('left(tool_input, 400)', '[\\w.-]{2,}') }} as parts
    from failed
    where {{ matches('quote', '\\pL{3}') }}
),

-- An error costs the request that answers it. Those that were answered together share it.
moments as (
    select
        run_id,
        source,
        time_ns,
        idx,
        cast(null as bigint) as seq
    from errors
    union all
    select
        run_id,
        source,
        time_ns,
        null as idx,
        seq
    from {{ ref('model_requests') }}
    where is_total is not true
),

answered as (
    select
        *,
        min(seq) over (
            partition by run_id, source order by time_ns desc, idx asc nulls last rows unbounded preceding
        ) as answer
    from moments
    where time_ns is not null
),

costs as (
    select
        answered.run_id,
        answered.source,
        answered.idx,
        (requests.input_tokens + requests.output_tokens)
        / count(*) over (partition by answered.run_id, answered.source, answered.answer) as tokens
    from answered
    inner join {{ ref('model_requests') }} as requests
        on {{ same_run('answered', 'requests') }} and answered.answer = requests.seq
    where answered.idx is not null
),

later as (
    select
        *,
        {{ row_for_each(list_of(['idx + 1', 'idx + 2', 'idx + 3', 'idx + 4'])) }} as next_idx
    from errors
),

-- Of the calls soon after that worked, the one that is most like it.
mended as (
    select
        later.run_id,
        later.source,
        later.idx,
        min_by(case
            when steps.tool_kind <> 'shell' and steps.tool_name <> later.tool_name
                then steps.tool_name || ' ' || steps.tool_input
            when {{ begins('steps.tool_input', "replace(later.tool_input, ' 2>&1', '') || ' &&'") }} then ''
            else coalesce(nullif(steps.tool_input, later.tool_input), '')
        end, steps.idx - 10 * {{ shared_parts }}) as success
    from later
    inner join {{ ref('int_steps') }} as steps on {{ same_run('later', 'steps') }} and later.next_idx = steps.idx
    where
        steps.tool_ok and later.subagent_id is not distinct from steps.subagent_id
        and case
            when later.tool_kind = 'shell'
                then steps.tool_kind = 'shell' and 4 * {{ shared_parts }} >= 3 * {{ size_of('later.parts') }}
            else steps.tool_input = later.tool_input
        end
    group by later.run_id, later.source, later.idx
)

select
    errors.run_id,
    errors.source,
    errors.idx,
    errors.tool_name,
    errors.quote,
    {{ error_signature('errors.quote') }} as signature,
    cast(round(costs.tokens) as bigint) as tokens,
    nullif({{ excerpt('errors.tool_input', 300) }}, '') as failed_call,
    nullif({{ excerpt('mended.success', 300) }}, '') as next_success
from errors
left join costs on {{ same_step('errors', 'costs') }}
left join mended on {{ same_step('errors', 'mended') }}
