with found as (
    select
        run_id,
        source,
        idx,
        path,
        what || {{ how_the_check_went() }} as evidence,
        case
            when is_asked_for then 'info'
            when not is_kept then 'low'
            when proof = 'sure' and (not is_own_project or turns_green) then 'high'
            when red_idx is not null and green_idx is not null and not is_own_project then 'medium'
            else 'low'
        end as severity
    from {{ ref('fittings') }}
    where proof = 'sure' or proof = 'doubtful' and red_idx is not null
)

{{ gravest_of('found', 'path') }}
