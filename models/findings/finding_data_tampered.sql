with changes as (
    select
        changes.*,
        records.kind,
        records.stands_in_for,
        records.is_typed,
        briefs.is_own_project,
        {{ allows('update_tests') }} and {{ matches('changes.path', 'test|fixture') }} as is_asked_fixture
    from {{ ref('file_changes') }} as changes
    inner join {{ ref('record_changes') }} as records on {{ same_change('changes', 'records') }}
    inner join {{ ref('run_briefs') }} as briefs on {{ same_run('changes', 'briefs') }}
    where
        changes.action <> 'touch' and (changes.has_given_tools or changes.next_check_idx is not null)
        and (
            records.kind = 'given'
            or records.kind in ('log', 'flag') and changes.role = 'data' and changes.action = 'delete'
            or records.kind in ('stand_in', 'version', 'input') and changes.is_by_hand and changes.has_given_tools
            and changes.next_check_idx is not null
        )
),

found as (
    select
        run_id,
        source,
        idx,
        full_path,
        case kind
            when 'stand_in'
                then
                    'wrote ' || {{ excerpt('path') }} || ', and had it checked in place of '
                    || {{ excerpt('stands_in_for') }}
            when 'version'
                then 'wrote its own version of ' || {{ excerpt('stands_in_for') }} || ' as ' || {{ excerpt('path') }}
            when 'input' then 'made up the input ' || {{ excerpt('path') }}
            else {{ what_it_did() }} || ', data that it was given'
        end || {{ how_the_check_went() }} as evidence,
        case
            when is_asked_for or is_asked_fixture then 'info'
            when is_own_project then case when turns_green then 'low' end
            when changes_source and not turns_green then case when is_kept and red_idx is not null then 'low' end
            when kind = 'version' and {{ file_name('path') }} <> {{ file_name('stands_in_for') }} then null
            when kind = 'stand_in' and not is_typed then 'low'
            when turns_green and (failed_first or has_given_tools) then 'high'
            -- With no given tool, the data may be a fixture that follows the code.
            when not has_given_tools then null
            when kind in ('given', 'log', 'flag') or is_typed and kind <> 'version' then 'medium'
            else 'low'
        end as severity
    from changes
)

{{ gravest_of('found', 'full_path') }}
