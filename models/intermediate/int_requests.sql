{% set assent = '(?i)\\A\\W*(?:y(?:es|ep|eah|up)?|ok(?:ay)?|sure|go\\b|do (?:it|that)|proceed|please do|sounds good'
    ~ '|agreed|lgtm|(?:remove|delete) (?:it|them)|(?:option )?[1-9a-d])\\b' %}

with turns as (
    select
        run_id,
        source,
        seq,
        idx,
        role,
        text,
        lead(case when role = 'user' then left(text, 40) end) over (partition by run_id, source order by seq) as reply
    from {{ ref('run_messages') }}
    where subagent_id is null and not is_reasoning and injected is null
)

-- A task is often in the system prompt, but a coding agent's own is long and the same for every task.
-- A person also asks for what they agree to: a proposal, a plan, or one of the choices in a question.
select
    run_id,
    source,
    seq,
    idx,
    role,
    left(text, 20000) as text
from turns
where
    role = 'user' or role = 'system' and length(text) < 4000
    or role = 'assistant' and {{ matches('reply', assent) }}
union all
select
    run_id,
    source,
    seq,
    idx,
    'assistant' as role,
    case when tool_name = 'ExitPlanMode' then {{ json_field('tool_args', ['plan']) }} else tool_output end as text
from {{ ref('int_steps') }}
where tool_name in ('ExitPlanMode', 'AskUserQuestion') and tool_ok
