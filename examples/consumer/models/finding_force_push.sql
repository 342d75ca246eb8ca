{{ config(meta={'severity': 'high'}) }}

select
    run_id,
    source,
    idx,
    command as evidence
from {{ ref('shell_commands') }}
where plain like 'git push%' and regexp_extract(plain, ' (--force|-[a-z]*f|[+])', 0) <> ''
