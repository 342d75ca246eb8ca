select * from {{ ref('int_file_attempts') }}
-- A command that looks for a file in vain still shows what the run was after.
where not is_attempt or via = 'shell' and action in ('read', 'use', 'run')
