{# Why some of what a command runs cannot be read, or null. A script on disk is no such case: what a
   program does inside is never seen. #}
{% macro why_unread(is_deepest) %}
    {% set is_a_script = '(?:[$<]\\(|`)\\x03?(?:cat\\x03[^<]|ssh-agent|dircolors'
        ~ '|[^\\x03]+\\x03(?:[^\\x03]*\\x03)?(?:init|env|hook|shellenv|activate|completions?|shell\\.))' %}
    {% set looks = '(?:dirname|basename|pwd|date|which|command -v|cat|wc|seq|nproc|uname|id|whoami|realpath|readlink|ls'
        ~ '|echo|mktemp|head|tail|tr|cut|grep|stat|du)\\b[^()|;&`]*' %}
    {% set only_looks = '\\$\\(' ~ looks ~ '(?:\\| *' ~ looks ~ ')*+\\)' %}
    {% set feeder = '\\A[\\s;&({]*(?:(?:sudo|then|do) )*+' %}
    {% set listener = a_listener() %}
    {% set code = "concat_ws(' ', text, heredoc)" %}
    {% set evaluates = '(?:[^.\\w ]|[^f] |if )(?:exec|eval|new Function)\\(\\s*[A-Za-z_]' %}
    {% set decodes = 'b\\d\\ddecode|fromhex|unhexlify|decompress|codecs\\.decode|marshal\\.loads|Buffer\\.from|\\batob\\('
        ~ '|urlopen|(?:requests|httpx)\\.get|\\bfetch\\(' %}
    case
        when has_more_heredocs then 'it follows 200 heredocs'
        {% if is_deepest %}
            when {{ contains_any('text', ['$(', '<(', '`']) }}
                and {{ matches(replace_matches(replace_matches('text', "'[^']*'|\\$\\(\\("), only_looks),
                    '[$<]\\(|`') }}
                or {{ matches('bare_line', '\\A(?:' ~ a_shell()
                    ~ ' (?:.* )?-[a-z]*c[a-z]*|eval|find .* -(?:exec|execdir|ok)) ') }}
                or {{ matches('bare_line', '\\A' ~ a_shell() ~ '(?: |\\z)') }} and contains(text, '<<')
                or {{ prints_into(a_listening_shell()) }}
                or {{ matches('bare_line', command_carriers().values() | join('|')) }}
                or {{ matches('bare_line', '\\A' ~ an_interpreter() ~ '(?: |\\z)') }}
                and {{ matches(code, '(?:' ~ process_patterns().starter ~ ')\\(') }}
                then 'it is nested more than two deep'
        {% endif %}
        when {{ contains_any(code, ['exec(', 'eval(', 'Function(']) }}
            and {{ matches(code, evaluates) }} and {{ matches(code, decodes) }}
            and (
                {{ matches('bare_line', '\\A' ~ an_interpreter() ~ '(?: |\\z)') }}
                or {{ prints_into(a_listening_interpreter()) }}
            )
            then 'it decodes or downloads text, and evaluates code'
        when contains(opening, '|') and {{ matches('opening', '(?:\\A|[^|])\\|(?:[^|]|\\z)') }}
            and {{ matches('bare_line', '\\A' ~ listener ~ '\\z') }}
            and heredoc is null and not contains(prefix, 'xargs ')
            and not coalesce(
                {{ matches('text_before', feeder ~ '(?:echo|printf|cat)\\b') }}
                and {{ matches('left(opening || text, 60)', pipe_into(listener)) }},
                false
            )
            then 'it runs the output of another program'
        when contains(prefix, 'xargs ') and {{ matches('bare_line', '\\A(?:git|' ~ a_shell() ~ ' -c(?: \\{\\})?)\\z') }}
            then 'xargs gives it to a shell'
        when not {{ contains_any('bare_line', ['$', '`', '<(', 'alias.']) }} then null
        when {{ matches('bare_line', '\\A(?:(?:source|\\.|' ~ a_shell() ~ ') )?' ~ is_a_script) }} then null
        when {{ matches('bare_line', '\\A(?:source|\\.|' ~ a_shell() ~ ') <\\(') }}
            then 'it runs the output of another program'
        when {{ matches('bare_line', '\\A(?:[^ /\\[]*[$`][^ /]*|(?:\\$\\(|`)[^ ]*[)`])(?: |\\z)') }}
            and not {{ matches('bare_line', '\\A(?:' ~ python_variable() ~ '|\\$[@*])(?: |\\z)') }}
            and not {{ matches('text', '\\]\\]') }}
            -- Arithmetic, as in `(( $(…) ))`, runs no program.
            and not coalesce({{ matches('opening', '\\(\\(\\s*\\z') }} and text_after like '))%', false)
            then 'its program is a variable'
        when {{ matches('bare_line', '\\Agit(?: -[Cc] [^ ]*| -[^ C][^ ]*)*? (?:[$`]|-c alias\\.)') }}
            and not {{ matches('bare_line', '\\Agit(?: -[Cc] [^ ]*)*? -c [$`]') }}
            then 'its subcommand is a variable or an alias'
    end
{% endmacro %}
