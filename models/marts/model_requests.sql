select * from {{ ref('model_requests_this_run') }}
