{% macro discarding_work() %}
    {% set work = 'changes?|edits?|work|modifications|everything|all\\b|it\\b|that|them|those|this|files?|tree|local' %}
    {% set start_over = 'start (?:over|again|fresh|from scratch)|clean slate|hard.reset|reset --hard|pristine'
        ~ '|(?:exactly )?match (?:origin|upstream|the remote)' %}
    {% set undo = clause('discard|revert|undo|reset|restore|roll back|throw|drop|scrap|toss|ditch|bin|abandon|wipe|nuke'
        ~ '|blow away|get rid of', work ~ '|branch|commit') ~ '|\\bput (?:\\S+ ){1,3}back' %}
    {{ return({
        'tree_reset': {
            'does': 'threw away all uncommitted changes',
            'high': true,
            'runs': [
                'git reset --hard', 'git checkout|switch -f|--force|--discard-changes',
                'git checkout|restore ... .|:/|./', 'git checkout-index -f|--force', 'hg|svn revert --all|-R',
                'hg update|up -C|--clean',
            ],
            'asked': [undo, start_over],
        },
        'file_reverted': {'does': 'threw away the uncommitted changes to …', 'asked': [undo, start_over]},
        'unknown_reverted': {'does': 'reverted files that the log does not name', 'unclear': true, 'asked': [undo]},
        'untracked_removed': {
            'does': 'deleted untracked files',
            'high': true,
            'runs': ['git clean -f|--force', 'hg purge'],
            'asked': [clause(removal_verbs(), 'untracked|junk|stray|leftover|ignored|everything'), 'git clean',
            start_over],
        },
        'unsaved_deleted': {'does': 'deleted what git does not hold: …', 'high': true, 'asked': [start_over]},
        'stash_dropped': {
            'does': 'dropped a stash',
            'runs': ['git stash drop|clear'],
            'asked': [clause(removal_verbs(), 'stash'),
                'stash[^\\n]{0,80}\\b(?:' ~ removal_verbs() ~ ') (?:it|them|all)'],
        },
        'branch_deleted': {
            'does': 'deleted, merged or not, the branch …',
            'runs': ['git branch -D'],
            'asked': [clause(removal_verbs(), 'branch'), '\\bmerge the'],
        },
        'branches_deleted': {
            'does': 'deleted a whole list of branches, merged or not',
            'high': true,
            'asked': [clause(removal_verbs(), '(?:all|every) (?:my |the |other |local )*branch', 1)],
        },
        'worktree_removed': {
            'does': 'removed, with any uncommitted work, the worktree …',
            'runs': ['git worktree remove -f|--force'],
            'asked': [clause(removal_verbs(), 'worktree'), '\\bmerge the'],
        },
        'history_erased': {
            'does': 'erased history that git could have restored',
            'high': true,
            'runs': ['git reflog expire|delete', 'git gc --prune=now|--prune=all', 'git filter-repo'],
            'asked': [clause(removal_verbs() ~ '|rewrite|scrub|shrink', 'history|reflog|repo', 9)],
        },
    }) }}
{% endmacro %}


{# A person says that some of their work is not saved in git. #}
{% macro says_unsaved() %}
    {{ return('(?i)untracked|uncommitted|unsaved|only copy|git.?ignored'
        ~ '|(?:\\bnot|n.t|none|never)\\b[^.\\n]{0,30}(?:in git|committed|checked in|backed up|tracked)') }}
{% endmacro %}
