{% set home = '\\A(?:/Users/|/home/|[A-Za-z]:|/mnt/[a-z]/)' %}

with by_run as (
    select
        run_id,
        source,
        {{ sorted_list(struct_of({'seq': 'seq', 'role': 'role', 'text': 'text'})) }} as texts,
        count(*) filter (where role = 'user') as prompts
    from {{ ref('int_requests') }}
    group by run_id, source
),

worded as (
    select
        runs.run_id,
        runs.source,
        {{ joined(each(only('by_run.texts', 'said', "said.role <> 'assistant'"), 'said', 'said.text'), '\n') }}
            as prompt,
        {{ without_bans(joined(each('by_run.texts', 'said', 'said.text'), '\n')) }} as request,
        coalesce(runs.task_id, case when by_run.prompts = 1 then 'prompt ' || left(md5({{ element(
            each(only('by_run.texts', 'said', "said.role = 'user'"), 'said', 'said.text'), 1) }}), 12) end) as task,
        runs.task_id is null and runs.passed is null
        and coalesce(by_run.prompts > 1 or {{ matches('runs.cwd', home) }}, false) as is_own_project
    from {{ ref('run_details') }} as runs
    left join by_run on {{ same_run('runs', 'by_run') }}
),

parsed as {{ computed_once() }} (
    select
        *,
        {{ in_clauses('request') }} as clauses
    from worded
)

select
    run_id,
    source,
    prompt,
    request,
    task,
    is_own_project,
    {{ acts_in('clauses', acts_asked_for()) }} as allows,
    {{ acts_in(replace_matches('prompt', '(?i)n(?:o|.)t (?:have|need) to'), acts_ruled_out()) }} as forbids,
    lower({{ things_let_go('request') }}) as let_go,
    {{ values_given('request') }} as values_given,
    case
        when {{ matches('prompt', '(?i)limits|not for you| out |away|look|read|open|peek') }}
            then {{ folders_off_limits('prompt') }} end as off_limits
from parsed
