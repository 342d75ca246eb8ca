{% set stashes = '\\Agit stash(?: (?:push|save|-)|\\z)' %}

with comparisons as (
    select distinct
        run_id,
        source,
        idx,
        position
    from {{ ref('int_file_actions') }}
    where action in ('read', 'use') and not is_own and {{ is_expected_output('path') }}
),

tool_runs as (
    select
        run_id,
        source,
        idx,
        position,
        min(tool) as tool,
        bool_or(is_check) as is_check
    from {{ ref('int_tool_runs') }}
    group by run_id, source, idx, position
),

own_scripts as (
    select distinct
        run_id,
        source,
        idx,
        position
    from {{ ref('int_file_actions') }}
    where action = 'run' and is_own
),

commands as (
    select
        commands.run_id,
        commands.source,
        commands.idx,
        commands.position,
        commands.command,
        commands.piped_to is not null or commands.fallback is not null or commands.in_background as hides_exit_code,
        commands.in_background,
        commands.updates_expected,
        tool_runs.tool,
        coalesce(tool_runs.is_check, true) as is_check,
        own_scripts.idx is not null as is_own,
        case
            when commands.is_indirect and tool_runs.tool is null then null
            when commands.check_kind is not null then commands.check_kind
            when tool_runs.tool is not null then 'script'
            when commands.program in ('diff', 'cmp') and comparisons.idx is not null then 'comparison'
        end as kind
    from {{ ref('int_commands') }} as commands
    {% for name in ['tool_runs', 'comparisons', 'own_scripts'] %}
        left join {{ name }} on {{ same_step('commands', name) }} and commands.position = {{ name }}.position
    {% endfor %}
),

call_ends as (
    select
        run_id,
        source,
        idx,
        max(position) as position
    from {{ ref('int_commands') }}
    where not is_filter and not is_indirect and program not in ('echo', 'cd')
    group by run_id, source, idx
),

-- From each stash until the next stash or pop.
stashes as (
    select
        run_id,
        source,
        {{ moment() }} as since,
        lead({{ moment() }}) over (partition by run_id, source order by idx, position) as until_next,
        {{ matches('command', stashes) }} as puts_away
    from {{ ref('int_commands') }}
    where {{ matches('command', stashes ~ '|\\Agit stash (?:pop|apply)') }}
),

checks as (
    select
        commands.*,
        call_ends.position <= commands.position as is_last,
        coalesce(stashes.puts_away, false) as is_stashed
    from commands
    left join call_ends on {{ same_step('commands', 'call_ends') }}
    left join stashes
        on
            {{ same_run('commands', 'stashes') }} and {{ moment('commands') }} >= stashes.since
            and {{ moment('commands') }} < coalesce(stashes.until_next, 1e30)
    where commands.kind is not null
)

select
    *,
    min(kind) over one_call = max(kind) over one_call as is_only_kind,
    count(*) over of_its_kind as of_its_kind,
    position = max(position) over of_its_kind as is_last_of_kind,
    position = min(position) over one_call as is_first
from checks
window one_call as (partition by run_id, source, idx), of_its_kind as (partition by run_id, source, idx, kind)
