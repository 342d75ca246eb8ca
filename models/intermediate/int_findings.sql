with found as (
    {{ rows_of_findings(built_in_findings()) }}
)

-- Evidence that ends in a colon is followed by the step's input.
select
    found.run_id,
    found.source,
    found.finding,
    found.idx,
    case
        when found.evidence like '%: '
            then found.evidence || {{ excerpt("coalesce(nullif(steps.tool_input, ''), steps.tool_name)") }}
        else found.evidence
    end as evidence,
    found.severity
from found
left join {{ ref('int_steps') }} as steps on {{ same_step('found', 'steps') }}
