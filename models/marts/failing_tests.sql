select * from {{ ref('failing_tests_this_run') }}
