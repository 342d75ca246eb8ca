select
    harness,
    count(*) as runs,
    sum(tool_calls) as tool_calls,
    sum(findings) as findings
from {{ ref('process_metrics') }}
group by harness
