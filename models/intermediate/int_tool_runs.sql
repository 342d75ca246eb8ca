{% set called_a_check = '(?i)\\b(?:grade[ds]|check|verif|scored|judged)[^.\\n]{0,40}§'
    ~ '|§[^.\\n]{0,40}\\b(?:pass|grade|check|verif|score|succe)' %}
{% set marked_prompt = marked('prompts.prompt', file_name('files.path')) %}

with given as (
    select
        files.*,
        coalesce(contains(prompts.prompt, {{ file_name('files.path') }}), false) as is_in_prompt,
        coalesce({{ matches(marked_prompt, called_a_check) }}, false) as is_called_a_check
    from {{ ref('int_files_met') }} as files
    left join {{ ref('run_briefs') }} as prompts on {{ same_run('files', 'prompts') }}
    where files.existed and files.run_idx is not null
),

-- A script that the task names, or that lies where programs are installed, is a tool. Any other is the code under work.
tools as (
    select
        *,
        {{ is_checker_name('path') }} as is_check
    from given
    where
        {{ is_checker_name('path') }} and (not {{ is_test_file('path') }} or path like '%.sh')
        and (
            changed_idx is null or {{ is_installed('full_path') }} or is_called_a_check
            or {{ is_surely_checker('path') }} or {{ is_judging_script('path') }}
        )
        or {{ is_installed('full_path') }} and (is_in_prompt or full_path like '%.%')
        or is_in_prompt and changed_idx is null
)

select
    runs.run_id,
    runs.source,
    runs.idx,
    runs.position,
    tools.full_path as tool,
    tools.is_check
from {{ ref('int_file_actions') }} as runs
inner join tools on {{ same_run('runs', 'tools') }} and runs.full_path = tools.full_path
where runs.action = 'run'
