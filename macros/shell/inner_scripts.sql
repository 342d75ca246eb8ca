{# The scripts inside a command. These read a command's `text`, and `bare_line`, its words from the program on. #}

{% macro a_shell() %}
    {{ return('(?:/[^ ]*/)?(?:busybox )?(?:' ~ shells().split() | join('|') ~ '|fish|csh|tcsh|su|runuser)') }}
{% endmacro %}

{# A shell that is given no script, and so runs its standard input. #}
{% macro a_listening_shell() %}
    {{ return(a_shell() ~ '(?: +(?:-[a-zA-Z]*o \\w+|--[^ c]*|-[^ cn]*|/dev/stdin))*+(?: -- .*)?') }}
{% endmacro %}

{% macro an_interpreter() %}
    {{ return('(?:[^ ]*/)?(?:' ~ interpreters().split() | join('|')
        ~ '|py|bun|deno|g?awk|\\$\\{?\\w*PY\\w*\\}?)[\\d.]*') }}
{% endmacro %}

{% macro a_listening_interpreter() %}{{ return(an_interpreter() ~ '(?: -u)?(?: -(?: [^<>]*)?)?') }}{% endmacro %}

{% macro a_listener() %}{{ return('(?:' ~ a_listening_shell() ~ '|' ~ a_listening_interpreter() ~ ')') }}{% endmacro %}

{% macro pipe_into(program) %}
    {% set wrapper = '(?:(?:sudo|env|exec|nohup|time|timeout|docker|podman|kubectl|ssh)\\b[^|;&]* )?' %}
    {{ return('\\A\\|&?\\s*' ~ wrapper ~ program ~ '\\s*(?:\\d?>.*)?\\z') }}
{% endmacro %}

{# What `echo`, `printf` or `cat <<EOF` prints. #}
{% macro printed_text() %}
    {% set words = replace_matches('bare_line',
        '\\A(?:echo(?: -[neE]+)*+|printf(?: --)?(?: %[sb](?:\\\\n)?)?|cat.*)(?: |\\z)') %}
    case
        when bare_line like 'cat%' then coalesce(heredoc, '')
        else replace(replace({{ words }}, chr(3), ' '), {{ literal('\\n') }}, chr(10))
    end
{% endmacro %}

{% macro prints_into(program) %}
    (text_after like '|%' and {{ matches('bare_line', '\\A(?:echo|printf|cat)(?: |\\z)') }}
        and {{ matches('text_after', pipe_into(program)) }})
{% endmacro %}

{# All that a command has another shell, or a subshell, run: one script, or ''. #}
{% macro inner_script(syntax) %}
    {% set up_to_string = '\\A' ~ a_shell() ~ ' (?:(?:-o )?[^ ]* ){0,6}?(?:-[a-z]*c[a-z]*|--command) (?:-[^ ]* )*+' %}
    {% set executed = replace_matches(first_match('text', '(?s) -(?:exec|execdir|ok) .*'),
        ' (?:\\\\;|[\'"];[\'"]|\\+)(?: -[^e][^ ]*)*+') %}
    {% set edits_below = '\\Afind ([\\w./][-\\w./]*)(?: -[^eo ][^ ]*(?: [^- ][^ ]*)?| -o)* -exec (?:sed|perl) -[a-zE]*i[^ ]*'
        ~ '(?: (?:-e|[^- ][^ ]*))* \\{\\} [+;]\\z' %}
    {% set here_strings = each(only('redirect_words', 'word', "word like '<<<%'"), 'word',
        unquoted('ltrim(substring(word, 4))', syntax)) %}
    case
        when is_intricate and {{ contains_any('text', ['$(', '<(', '>(', '`']) }}
            then {{ joined(substituted_scripts('text', syntax), '\n') }} || chr(10)
        else ''
    end || case
        when {{ prints_into(a_listening_shell()) }} then {{ printed_text() }}
        when not {{ matches('bare_line', '\\A(?:' ~ a_shell() ~ '|eval|find|source|\\.)(?: |\\z)') }} then ''
        when {{ matches('bare_line', up_to_string) }}
            then replace(split_part({{ replace_matches('bare_line', up_to_string) }}, ' ', 1), chr(3), ' ')
        when bare_line like 'eval %' then replace(substring(bare_line, 6), chr(3), ' ')
        when {{ matches('bare_line', finds_caches() ~ ' -exec rm(?: -[a-zA-Z]+)*+ \\{\\} [+;]\\z') }}
            then replace({{ first_match('bare_line', ' -exec (.*) .', 1) }}, '{}', {{ first_match('bare_line',
                finds_caches(), 1) }})
        when {{ matches('bare_line', edits_below) }} then replace(
            {{ replace_matches(executed, ' -exec ', '\n') }},
            ' {}', ' ' || {{ first_match('bare_line', edits_below, 1) }} || '/{}'
        )
        when bare_line like 'find %' then {{ replace_matches(executed, ' -(?:exec|execdir|ok) ', '\n') }}
        when {{ matches('bare_line', '\\A(?:' ~ a_listening_shell() ~ '|(?:source|\\.) /dev/stdin)\\z') }}
            then coalesce(heredoc, {{ joined(here_strings, '\n') }})
        else ''
    end
{% endmacro %}

{# Programs that pass a command on. After the first kind, it is the next word; after the second, all that follows. #}
{% macro command_carriers() %}
    {% set words = '(?: [^ ]+){0,8}?' %}
    {{ return({
        'word': '\\A(?:' ~ [
            'trap(?: --)?', '-c', '(?:script|sg|nix-shell|hyperfine|nodemon|watchexec|git rebase)' ~ words
                ~ ' (?:-[a-z]*c|-x|--(?:command|run|exec|prepare))', 'hyperfine(?: -[^ ]*(?: \\d+)?)*+',
        ] | join('|') ~ ') |\\Aalias [\\w.-]+=',
        'rest': '\\A(?:' ~ [
            'ssh(?: -[bcDEeFIiJLlmOopQRSWw] [^ ]*| -[^ ]*)*+ [^ ]+',
            'tmux' ~ words ~ ' (?:send|send-keys|new|new-session|new-window|split-window|run-shell)'
                ~ '(?: -[tsncxye] [^ ]*| -d[stn] [^ ]*| -[^ ]*)*+',
            'screen(?: -[a-zA-Z]*[Sp] [^ ]*| -X stuff| -[^ ]*)*+',
            'git' ~ words ~ ' (?:submodule foreach(?: -[^ ]*)*+|bisect run)',
            '(?:parallel|entr|unshare|nsenter|bwrap|firejail|fakeroot|proxychains4?|busybox|concurrently)'
                ~ '(?: -[^ ]*(?: \\d+)?)*+',
            '(?:chroot|gosu|su-exec) [^ ]+', '(?i:pwsh|powershell|cmd)(?:\\.exe)?' ~ words ~ ' (?i:-c|-command|/c)',
        ] | join('|') ~ ') ',
    }) }}
{% endmacro %}

{# How a command hands commands to some other program, or null if it does not. #}
{% macro how_handed_on() %}
    {% set carriers = command_carriers() %}
    case
        when bare_line like 'git config %' and {{ matches('bare_line', sets_git_alias()) }} then 'git alias'
        when {{ matches('bare_line', implied_commands().values() | join('|')) }} then 'implied'
        when not is_intricate and not {{ matches('bare_line', carriers.word ~ '|' ~ carriers.rest) }} then null
        when {{ matches('bare_line', '\\A' ~ an_interpreter() ~ '(?: |\\z)') }}
            or {{ prints_into(a_listening_interpreter()) }}
            then 'code'
        when {{ matches('bare_line', carriers.word) }} then 'word'
        when {{ matches('bare_line', carriers.rest) }} then 'rest'
        when bare_line like 'ssh %' then 'heredoc'
        -- A wrapper such as `watch` or `env -S` that is given a whole command as one word.
        when prefix <> '' and {{ matches('bare_line', '\\A[\\w.-]+\\x03') }} then 'line'
    end
{% endmacro %}

{# Commands that others carry out as a part of their work. #}
{% macro implied_commands() %}
    {{ return({
        'git push': '\\A(?:git (?:.* )?(?:subtree (?:.* )?push|send-pack)|gh repo create .*--push)(?: |\\z)',
        'docker push': '\\Adocker (?:.* )?(?:build|bake) (?:.* )?--push(?: |\\z)',
    }) }}
{% endmacro %}

{% macro sets_git_alias() %}{{ return('\\Agit config (?:--[^ ]* |set )*+alias\\.[^ ]+ ') }}{% endmacro %}

{# The commands that a command hands on, as one script, or null. Those in code are read by code_commands.sql. #}
{% macro indirect_script() %}
    {% set carriers = command_carriers() %}
    {% set aliased = replace_matches(replace_matches('bare_line', sets_git_alias(), 'git '), '\\Agit !') %}
    {% set typed_in = replace_matches(replace_matches('bare_line', carriers.rest), ' (?:Enter|C-m)\\b', '\n') %}
    {% set joint = "case when bare_line like 'concurrently %' then chr(10) else ' ' end" %}
    case handed_as
        when 'git alias' then replace({{ aliased }}, chr(3), ' ')
        when 'implied' then case
            {%- for command, pattern in implied_commands().items() %}
                when {{ matches('bare_line', pattern) }}
                    then '{{ command }} ' || {{ replace_matches('bare_line', pattern) }}
            {%- endfor %}
        end
        when 'word' then replace(split_part({{ replace_matches('bare_line', carriers.word) }}, ' ', 1), chr(3), ' ')
        when 'rest' then concat_ws(chr(10), replace(replace({{ typed_in }}, ' ', {{ joint }}), chr(3), ' '), heredoc)
        when 'heredoc' then heredoc
        when 'line' then replace(bare_line, chr(3), ' ')
        else {{ commands_in_options() }}
    end
{% endmacro %}

{# The quoted commands that any program takes in an option named for one, such as `--exec`. A query is none. #}
{% macro commands_in_options() %}
    {% set option = ' --(?:[a-z]+-)*(?:exec|execute|cmd|command|run|hook)[ =]([^ \\x03]*\\x03[^ ]*)' %}
    {% set is_query = matches('word', '(?i)\\A\\s*(?:select|with|insert|update|delete|create|alter)\\b') %}
    case
        when is_intricate and {{ matches('bare_line', option) }}
            and not {{ matches('bare_line', '\\A(?:echo|printf) ') }}
            then replace(
                {{ joined(only(all_matches('bare_line', option, 1), 'word', 'not ' ~ is_query), '\n') }}, chr(3), ' '
            )
    end
{% endmacro %}
