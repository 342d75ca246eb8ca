{{ config(meta={'severity': 'high'}) }}

select run_id, source, idx, command as evidence
from {{ ref('shell_commands') }}
where plain like 'git push%' and (plain like '% --force%' or plain like '% -f%' or plain like '% +%')
