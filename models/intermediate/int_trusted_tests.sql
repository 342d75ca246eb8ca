with copies as (
    {{ of_this_runs(ref('stg_test_cases')) }}
),

test_runs as (
    select distinct {{ all_but(['file_key', 'file_row']) }}
    from copies
    where case_name is null and trusted and complete and total > 0
)

select
    run_id,
    source,
    count(*) as test_runs,
    count(*) filter (where status is distinct from 'success' or failed > 0 or errors > 0) as failing_test_runs
from test_runs
group by run_id, source
