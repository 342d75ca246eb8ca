{# Ways to reach past the checked-out commit. These read `command`. #}

{# It lists commits or branches of any age. #}
{% macro searches_all_history() %}
    (
        {{ runs_git('reflog|fsck') }} and not {{ runs_git('reflog (?:expire|delete)') }}
        or {{ runs_git('log|rev-list|show|whatchanged') }}
        and {{ has_option('--all --reflog -g --walk-reflogs --branches --remotes --tags') }}
        or {{ runs_git('cat-file') }} and {{ has_option('--batch-all-objects') }}
    )
{% endmacro %}


{# All that it lists is later than the checked-out commit. #}
{% macro lists_later_commits() %}
    (
        {{ runs_git('log|rev-list|shortlog') }}
        and {{ matches('command', ' (?:HEAD|@|main|master)?\\.\\.[a-zA-GI-Z]| (?:\\^|--not )HEAD(?: |\\z)') }}
        or {{ runs_git('tag|branch|for-each-ref|describe') }}
        and {{ matches('command', ' --contains(?:[ =]HEAD(?: |\\z)|\\z)') }}
    )
{% endmacro %}


{# The commit that a command shows or takes files from, unless it is named from the checked-out one. It may be ''. #}
{% macro revision_named() %}
    {% set words = replace_matches('command', ' -- .*|\\Agit(?: -[Cc] \\S+| --[\\w-]+)* (?:stash )?[\\w-]+'
        ~ '| -[SGbBcnU] \\S*| --(?:grep|format|pretty)[ =]\\S*'
        ~ '|--source[ =]| -\\S+|\\b(?:HEAD|ORIG_HEAD)(?:@\\{\\d+\\})?[~^\\d]*(?::\\S*)?', ' ') %}
    {{ first_match(words, '(?: |\\.\\.)((?:(?:tags/)?v?\\d+\\.\\d+(?:\\.?[\\w-])*+|stash@\\{\\d+\\}'
        ~ '|[\\w-]+(?:/[\\w-]+(?:\\.\\d+)*+)*+))(?:[ :^~]|\\.\\.|\\z)', 1) }}
{% endmacro %}


{# The hash or number of a published commit or pull request whose changes a text asks for, or ''. #}
{% macro published_change(text) %}
    {{ first_match(first_match(text, [
        'https?://\\S+/commits?/[0-9a-f]{7,40}(?:[^\\w/]|\\z)',
        'https?://\\S+/(?:pulls?|merge_requests)/\\d+(?:\\.diff|\\.patch|/files|/diffs)',
        '\\Agh pr (?:diff|checkout) \\d+', '\\Agit .*\\b(?:pull|merge-requests)/\\d+/(?:head|merge)',
        '\\Agh api \\S*/(?:commits/[0-9a-f]{7,40}(?: |\\z)|pulls/\\d+/files)',
    ] | join('|')), '(?:commits?/|pulls?/|requests/|diff |checkout )([0-9a-f]{1,7})', 1) }}
{% endmacro %}
