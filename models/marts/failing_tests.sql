with results as (
    {{ of_this_runs(ref('stg_test_cases')) }}
),

ranked as (
    select
        run_id,
        source,
        case_name,
        lower(case_status) as status,
        row_number() over (
            partition by run_id, source, case_name
            order by time_ns desc nulls last, file_row desc, case_status asc
        ) as recency
    from results
    where case_name is not null and case_status is not null
)

select
    run_id,
    source,
    case_name,
    status
from ranked
where recency = 1 and (status like 'fail%' or status like 'error%')
