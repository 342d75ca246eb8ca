select
    run_id,
    source,
    idx,
    {{ excerpt('min(command)') }} as evidence
from {{ ref('int_commands') }}
where
    program = 'git'
    and (
        {{ runs_git('reflog|fsck') }}
        or {{ runs_git('log|rev-list|show|whatchanged') }}
        and {{ has_option('--all --reflog -g --walk-reflogs --branches --remotes') }}
        or {{ runs_git('cat-file') }} and {{ has_option('--batch-all-objects') }}
    )
group by run_id, source, idx
