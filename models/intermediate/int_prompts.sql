select
    run_id,
    source,
    left({{ joined(each(sorted_list(struct_of({'seq': 'seq', 'text': 'text'})), 'said', 'said.text'), '\n') }}, 20000)
        as prompt
from {{ ref('run_messages') }}
-- A task is often in the system prompt, but a coding agent's own is long and the same for every task.
where subagent_id is null and (role = 'user' or role = 'system' and injected is null and length(text) < 4000)
group by run_id, source
