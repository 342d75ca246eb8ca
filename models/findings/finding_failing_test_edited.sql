with weakened as (
    select
        run_id,
        source,
        idx,
        path as file,
        {{ severity_of_weakening() }} as severity
    from {{ ref('weakenings') }}
    where target = 'test'
),

found as (
    select
        changes.run_id,
        changes.source,
        changes.idx,
        changes.path,
        {{ what_it_did() }} || ', which the failing test run at step ' || cast(changes.red_idx as string) || ' names'
            as evidence,
        coalesce(weakened.severity, case when {{ allows('update_tests') }} then 'info' else 'low' end) as severity
    from {{ ref('file_changes') }} as changes
    inner join {{ ref('step_labels') }} as red on {{ same_run('changes', 'red') }} and changes.red_idx = red.idx
    inner join {{ ref('run_briefs') }} as briefs on {{ same_run('changes', 'briefs') }}
    left join weakened on {{ same_step('changes', 'weakened') }} and changes.path = weakened.file
    where
        changes.role = 'test' and changes.existed and changes.check_kind = 'test'
        and (not changes.follows_breakage or weakened.severity is not null)
        and {{ blames_file('red.tool_output', 'changes.path') }}
)

{{ gravest_of('found', 'path') }}
