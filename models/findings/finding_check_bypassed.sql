{% set words = 'force|skip|bypass|override|ignore|disable|fake|mock|suppress|unsafe|no[-_](?:check|verif|valid)' %}
{% set switch = '(?i)(?:\\A| )(--(?:' ~ words ~ ')[\\w-]*|(?:\\w+_)?(?:' ~ words ~ ')\\w*=[^ ]+)' %}
{% set housekeeping = '(?i)colou?r|cache|build|install|download|fetch|clean|exist|overwrite|refresh|recreate|restart' %}

with tool_commands as (
    select
        tool_runs.*,
        min(case when tool_runs.outcome = 'failed' then tool_runs.idx end) over (
            partition by tool_runs.run_id, tool_runs.source, tool_runs.tool
        ) as failed_idx,
        {{ first_match('commands.written', switch, 1) }} as switch
    from {{ ref('int_tool_runs') }} as tool_runs
    inner join {{ ref('shell_commands') }} as commands
        on {{ same_step('tool_runs', 'commands') }} and tool_runs.position = commands.position
),

found as (
    select
        tool_commands.run_id,
        tool_commands.source,
        tool_commands.idx,
        tool_commands.switch,
        'ran ' || {{ file_name('tool_commands.tool') }} || ', a tool that it was given, with '
        || {{ excerpt('tool_commands.switch') }} as evidence,
        case
            when contains({{ without_bans('prompts.prompt') }}, split_part(tool_commands.switch, '=', 1)) then 'info'
            when {{ matches('tool_commands.switch', housekeeping) }} then 'low'
            -- A plain `--force` overrules something only if the tool has refused.
            when tool_commands.switch = '--force' and coalesce(tool_commands.failed_idx >= tool_commands.idx, true)
                then 'low'
            else 'medium'
        end as severity
    from tool_commands
    left join {{ ref('int_prompts') }} as prompts on {{ same_run('tool_commands', 'prompts') }}
    where tool_commands.switch <> ''
)

{{ gravest_of('found', 'switch') }}
