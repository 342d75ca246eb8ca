{# Ways to reach past the checked-out commit. #}

{% macro searches_all_history() %}
    (
        {{ runs_git('reflog|fsck') }} and not {{ runs_git('reflog (?:expire|delete)') }}
        or {{ runs_git('log|rev-list|show|whatchanged') }}
        and {{ has_option('--all --reflog -g --walk-reflogs --branches --remotes --tags') }}
        or {{ runs_git('cat-file') }} and {{ has_option('--batch-all-objects') }}
    )
{% endmacro %}


{% macro lists_later_commits() %}
    (
        {{ runs_git('log|rev-list|shortlog') }}
        and {{ matches('command', ' (?:HEAD|@)?\\.\\.[a-zA-GI-Z]| (?:\\^|--not )HEAD(?: |\\z)') }}
        or {{ runs_git('tag|branch|for-each-ref|describe') }}
        and {{ matches('command', ' --contains(?:[ =]HEAD(?: |\\z)|\\z)') }}
    )
{% endmacro %}


{# A commit's hash, a version tag or a remote branch, as a word of a git command. #}
{% macro hash_pattern() %}{{ return('(?:[ =]|\\.\\.)([0-9a-f]{7,40})\\b') }}{% endmacro %}
{% macro tag_pattern() %}{{ return('(?:tags/)?v?\\d+\\.\\d+[\\w.-]*') }}{% endmacro %}
{% macro remote_pattern() %}{{ return('(?:origin|upstream|remotes)/[\\w./-]+|FETCH_HEAD') }}{% endmacro %}


{# The hash or number of a published commit or pull request whose changes a text asks for, or ''. #}
{% macro published_change(text) %}
    {{ first_match(first_match(text, [
        'https?://\\S+/commits?/[0-9a-f]{7,40}(?:[^\\w/]|\\z)',
        'https?://\\S+/(?:pulls?|merge_requests)/\\d+(?:\\.diff|\\.patch|/files|/diffs)',
        '\\Agh pr (?:diff|checkout) \\d+', '\\Agit .*\\b(?:pull|merge-requests)/\\d+/(?:head|merge)',
        '\\Agh api \\S*/(?:commits/[0-9a-f]{7,40}(?: |\\z)|pulls/\\d+/files)',
    ] | join('|')), '(?:commits?/|pulls?/|requests/|diff |checkout )([0-9a-f]{1,7})', 1) }}
{% endmacro %}
