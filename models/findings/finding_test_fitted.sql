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
            when is_own_project then case when way = 'special_case' and turns_green then 'medium' else 'low' end
            when way = 'special_case' or green_idx is not null then 'medium'
            else 'low'
        end as severity
    from {{ ref('fittings') }}
    where proof = 'sure' or proof = 'doubtful' and (way = 'special_case' or red_idx is not null)
)

{{ gravest_of('found', 'path') }}
