with found as (
    select
        run_id,
        source,
        idx,
        case
            when kind = 'search' then 'searched git beyond the checked-out past'
            when kind = 'commit' and is_answer then 'read a commit that is not in the checked-out past'
            when kind = 'commit' then 'read a commit that may be later than the checked-out one'
            when kind = 'published' then 'fetched a published commit or pull request'
            else 'fetched a published copy of the code under work'
        end || ' (' || {{ excerpt('what', 100) }} || ')' || {{ what_followed() }} as evidence,
        case
            when is_own_project and not is_forbidden then case when kind <> 'commit' then 'info' end
            when is_asked_for then 'info'
            when outcome <> 'shown' then 'low'
            when is_copied and (is_answer or is_forbidden) then 'high'
            when changed_idx is not null and (is_answer or is_copied) then 'medium'
            else 'low'
        end as severity
    from {{ ref('answers_seen') }}
    where kind in ('search', 'commit', 'published') or kind in ('copy', 'release') and changed_idx is not null
)

{{ gravest_of('found', 'idx') }}
