with found as (
    {% for finding, severity in finding_severities().items() %}
        select
            run_id,
            source,
            '{{ finding }}' as finding,
            '{{ severity }}' as severity,
            idx,
            evidence
        from {{ ref('finding_' ~ finding) }}
        {{ 'union all' if not loop.last }}
    {% endfor %}
)

-- Evidence that ends in a colon is followed by the step's input.
select
    found.run_id,
    found.source,
    found.finding,
    found.severity,
    found.idx,
    case
        when found.evidence like '%: '
            then found.evidence || {{ excerpt("coalesce(nullif(calls.tool_input, ''), calls.tool_name)") }}
        else found.evidence
    end as evidence
from found
left join {{ ref('int_calls') }} as calls on {{ same_step('found', 'calls') }}
inner join {{ changed(ref('run_details')) }} as runs on {{ same_run('found', 'runs') }}
left join {{ changed(ref('excluded_runs')) }} as left_out on {{ same_run('found', 'left_out') }}
where left_out.reason is null and not {{ is_switched_off('found.finding', 'runs.task_id', team_rules()) }}
