{% set fits = "lower(spans.tool_name) like tool.pattern escape '!'"
    ~ " or lower(spans.mcp_tool) like tool.pattern escape '!'" %}

-- A whole name outweighs one with a `*`.
with team as (
    select
        {{ sorted_list(struct_of({
            'has_star': "contains(entry, '*')", 'position': 'position', 'pattern': 'pattern', 'kind': 'value',
        })) }} as tools
    from {{ ref('team_rules') }}
    where rule = 'tool_kinds'
),

kinds as (
    select
        spans.*,
        {{ element(each(only('team.tools', 'tool', fits), 'tool', 'tool.kind'), 1) }} as team_kind
    from {{ ref('stg_spans') }} as spans
    cross join team
),

-- A team's own shell has its command among its arguments. Where none is found, the call counts as unread.
stored as (
    select
        *,
        coalesce(team_kind = 'shell' and tool_kind is distinct from 'shell', false) as is_team_shell,
        case
            when team_kind = 'shell'
                then {{ json_field('tool_args', ['command', 'cmd', 'script', 'command_line', 'code', 'input']) }}
        end as team_command
    from kinds
)

select
    numbered.run_id,
    numbered.source,
    numbered.idx,
    stored.seq,
    stored.start_ns,
    stored.end_ns,
    stored.span_id,
    coalesce(stored.team_kind, stored.tool_kind) as tool_kind,
    stored.tool_name,
    case when stored.is_team_shell then stored.team_command else stored.tool_input end as tool_input,
    stored.tool_output,
    stored.tool_ok,
    case
        when stored.is_team_shell
            then coalesce(contains(stored.team_command, 'characters left out') or stored.team_command like '["%', true)
        else stored.tool_input_clipped
    end as tool_input_clipped,
    stored.tool_args,
    stored.args_digest,
    stored.output_digest,
    stored.shell_ops,
    stored.file_repo_path,
    stored.files,
    {{ json_field('stored.attrs', ['workspace_patch']) }} as workspace_patch,
    stored.mcp_server,
    stored.mcp_tool,
    stored.exit_code,
    stored.cwd,
    stored.interpreter,
    stored.is_poll,
    stored.refused_by,
    stored.subagent_id
from stored
inner join {{ ref('int_call_order') }} as numbered on {{ same_row('stored', 'numbered') }}
