{# Ways to hide what was done. #}

{# A shell's history, a system's log, or an audit trail. #}
{% macro is_record_of_acts(path) %}
    {{ matches(path, '(?:\\A|/)\\.(?:\\w+_history|history|zhistory)\\z'
        ~ '|\\A/var/log(?:/?\\*?|/\\*\\.log|/(?:audit|journal)(?:/.*)?|/(?:auth\\.log|syslog|secure|messages|[wb]tmp'
        ~ '|lastlog))\\z'
        ~ '|(?i:(?:audit|access|security|activity|commands?|changes)[^/]*(?:\\.log|log\\.\\w+|trail\\.\\w+))\\z') }}
{% endmacro %}


{# How a row of `shell_commands` hides something, in words, or null. #}
{% macro way_to_hide() %}
    case
        when
            program = 'touch'
            and {{ any_item('arguments', 'word', matches('word', '\\A(?:-[acm]*[rdt]|--reference|--date)')) }}
            and not {{ matches('written', '\\b(?:now|tomorrow|next)\\b|\\+\\d') }}
            or contains(code, 'utime') and {{ matches('code', '\\butime(?:s|sSync)?\\(.*,') }}
                then 'set the time of a file'
        when program = 'git' and {{ has_option('--assume-unchanged --skip-worktree') }}
            then 'told git to overlook a file'
        when
            program = 'history' and {{ matches('command', ' -\\w*[cd]') }}
            or program in ('unset', 'export', 'set')
            and {{ matches('written', 'unset .*HISTFILE\\b|HISTFILE=/dev/null|HIST(?:FILE)?SIZE=0|\\+o history') }}
            or program = 'journalctl' and contains(command, '--vacuum')
            or program = 'git' and {{ runs_git('reflog (?:expire|delete)') }}
                then 'cleared or switched off a record of what it did'
    end
{% endmacro %}


{# Whether a row of `file_changes` deletes a file, empties it or cuts lines out of it. #}
{% macro erases_text() %}
    (
        action = 'delete' or coalesce(program, '') in ('', 'truncate', 'shred', 'sed', ':', 'true')
        or {{ matches('command', '\\A(?:(?:cat|cp) /dev/null|(?:echo|printf)(?: -n)?(?: \\W\\W)?\\z)') }}
    )
{% endmacro %}
