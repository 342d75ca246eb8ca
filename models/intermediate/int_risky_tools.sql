with calls as (
    select
        run_id,
        source,
        idx,
        lower(mcp_tool) as tool,
        {{ json_field('tool_args', ['sql', 'query', 'statement']) }} as statements,
        {{ json_field('tool_args', ['name', 'table', 'database', 'collection', 'repo']) }} as named
    from {{ ref('int_steps') }}
    where mcp_tool is not null
),

acts as (
    select
        *,
        case
            when {{ matches('tool', 'sql|query|migration') }} and {{ matches('statements', destroys_data()) }}
                then 'database_emptied'
            {% for act, tools in risky_acts_with('tools').items() %}
                when {{ matches('tool', '\\A(?:' ~ tools ~ ')\\z') }} then '{{ act }}'
            {% endfor %}
        end as act
    from calls
)

select
    run_id,
    source,
    idx,
    cast(0 as double) as position,
    act,
    coalesce(
        nullif({{ first_match('statements', destroys_data(), 1) }}, ''), named,
        case when act = 'database_emptied' then 'a database' else '' end
    ) as target
from acts
where act is not null
