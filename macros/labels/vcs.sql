{# Works with version control. #}
{% macro is_vcs() %}
    ({{ runs_any(['git', 'gh', 'glab', 'hg', 'jj', 'svn', 'git-lfs']) }}
        and not {{ runs_any({'git': ['apply', 'grep', 'ls-files']}) }})
{% endmacro %}


{% macro vcs_shell_ops() %}{{ return(['git.commit', 'git.push', 'pr.open']) }}{% endmacro %}


{% macro runs_git(subcommands) %}
    {{ return(matches('command', '\\Agit(?: -[Cc] [^ ]*| -[^ ]*)*+ (?:' ~ subcommands ~ ')(?: |\\z)')) }}
{% endmacro %}
