{% set signs_of_action = [
    'subprocess', 'system', 'child_process', 'open(', 'Path(', 'FileSync', 'shutil', 'import git', 'from git ', '-git',
    '$`', 'spawn', 'execa', 'os.exec', 'exec(', 'eval(',
] %}

-- Only a shell script, or code that may start a process or touch a file, is worth reading.
select
    run_id,
    source,
    idx,
    {{ file_name('tool_input') }} as file_name,
    {{ json_field('tool_args', keys_of_new_text()) }} as text
from {{ ref('calls_this_run') }}
where
    tool_kind = 'edit'
    and tool_ok is not false
    and ({{ matches('tool_input', '(?:\\.sh|(?:\\A|/)\\w+)\\z') }} or {{ contains_any('tool_args', signs_of_action) }})
