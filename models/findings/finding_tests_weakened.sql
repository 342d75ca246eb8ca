with found as (
    select
        run_id,
        source,
        idx,
        path,
        what || {{ how_the_check_went() }} as evidence,
        {{ severity_of_weakening() }} as severity
    from {{ ref('weakenings') }}
    where target = 'test'
)

{{ gravest_of('found', 'path') }}
