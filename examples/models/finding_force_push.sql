{{ config(meta={'severity': 'high'}) }}

select run_id, source, idx, command as evidence
from {{ ref('shell_commands') }}
where command like 'git push%' and (command like '% --force%' or command like '% -f%')
