{# One row for each simple command in some scripts. models/marts/shell_commands.yml documents the columns.

   `scripts` is a relation with the `key` columns and `script`. A command may hold further scripts (`bash -c '…'`,
   `$(…)`, `find -exec`), and those are read in turn, to a depth of two. #}

{% macro simple_commands(scripts, key) %}
    {% set syntax = shell_syntax() %}
    {% set key = key | join(', ') %}
    with scripts_0 as (
        select
            {{ key }},
            cast(0 as double) as parent_position,
            {{ replace_matches(replace_matches('script', '\\r'), '[\\x00-\\x08\\x0b\\x0c\\x0e-\\x1f]', ' ') }} as script
        from {{ scripts }}
    ),

    {% for depth in range(3) %}
        level_{{ depth }} as ({{ commands_of('scripts_' ~ depth, key, depth, syntax) }}),

        {% if not loop.last %}
            scripts_{{ depth + 1 }} as (
                select {{ key }}, position as parent_position, inner_script as script
                from level_{{ depth }}
                where inner_script <> ''
            ),
        {% endif %}
    {% endfor %}

    commands as (
        select * from level_0 union all select * from level_1 union all select * from level_2
    )

    {{ described_commands('commands', key, syntax) }}
{% endmacro %}


{# Splits scripts into commands and commands into words, and finds where each one's program is. #}
{% macro commands_of(scripts, key, depth, syntax) %}
    with delimited as (
        select
            *,
            case
                when contains(script, '<<') and not contains(script, chr(1)) then {{ heredoc_delimiters('script') }}
            end as delimiters
        from {{ scripts }}
    ),

    split as (
        select
            {{ key }},
            parent_position,
            {% set inlined %}
                replace(
                    case when {{ size_of('delimiters') }} > 0 then {{ with_heredocs_inline('script', 'delimiters') }} else script end,
                    {{ literal('\\\n') }}, ' '
                )
            {% endset %}
            {{ all_matches(inlined, syntax.command) }} as parts
        from delimited
    ),

    parts as (
        select
            {{ key }},
            parent_position,
            {{ row_for_each(each('parts', 'part', struct_of({
                'number': 'part_number',
                'text': 'part',
                'before': 'case when part_number > 1 and part like \'|%\' then ' ~ element('parts', 'part_number - 1') ~ ' end',
                'after': 'left(' ~ element('parts', 'part_number + 1') ~ ', 60)',
            }), 'part_number')) }} as part
        from split
    ),

    worded as (
        select
            {{ key }},
            {% if depth == 0 %}
                cast(part.number as double)
            {% else %}
                round(parent_position * 1e6 + least(part.number, 999) * 1e{{ 6 - 3 * depth }}) / 1e6
            {% endif %} as position,
            {{ first_match('part.text', '\\A[\\s;&|()]{0,12}') }} as opening,
            left(part.before, 60) as text_before,
            part.after as text_after,
            {{ replace_matches('part.text', '\\A' ~ syntax.gap) }} as text
        from parts
    ),

    tokens as (
        select *, {{ all_matches('text', syntax.word) }} as words
        from worded
        where text <> '' and not contains(opening, ';;')  -- what follows `;;` is a pattern of `case`
    ),

    lines as (
        select
            {{ key }}, position, opening, text_before, text_after, text,
            {% set is_redirect = matches('word', '\\A(?:[\\d&]?[<>](?:[^(]|\\z))') %}
            {{ only('words', 'word', is_redirect) }} as redirect_words,
            {{ joined(each(
                only('words', 'word', 'not ' ~ matches('word', '\\A(?:#|[\\d&]?[<>](?:[^(]|\\z))')),
                'word',
                'replace(' ~ unquoted('word', syntax) ~ ", ' ', chr(3))"
            ), ' ') }} as line
        from tokens
    ),

    unwrapped as (
        select
            *,
            case
                when {{ matches('line', '\\A(?:command -[vV] |env\\z)') }} then line
                else {{ replace_matches("line || ' '", command_prefix()) }}
            end as bare_line
        from lines
    )

    select
        {{ key }}, position, opening, text_before, text_after, redirect_words, line,
        rtrim(bare_line) as bare_line,
        {{ inner_script(syntax) }} as inner_script
    from unwrapped
{% endmacro %}


{# All that a command has another shell, or a subshell, run: one script, or ''. #}
{% macro inner_script(syntax) %}
    {% set shell = '\\A(?:[^ ]*/)?(?:' ~ shells().split() | join('|') ~ '|su) ' %}
    {% set up_to_string = shell ~ '(?:(?:-o )?[^ ]*+ ){0,4}?-[a-z]*c[a-z]*+ ' %}
    case
        when {{ matches('text', '[$<>]\\(|`') }} then {{ joined(substituted_scripts('text', syntax), '\n') }} || chr(10)
        else ''
    end || case
        when not {{ matches('bare_line', shell ~ '|\\A(?:eval|find) ') }} then ''
        when {{ matches('bare_line', up_to_string) }}
            then replace(split_part({{ replace_matches('bare_line', up_to_string) }}, ' ', 1), chr(3), ' ')
        when bare_line like 'eval %' then replace(substring(bare_line, 6), chr(3), ' ')
        when bare_line like 'find %' then {{ replace_matches(
            replace_matches(first_match('text', '(?s) -(?:exec|execdir|ok) .*'), ' (?:\\\\;|[\'"];[\'"]|\\+)(?: -[^e][^ ]*+)*+'),
            ' -(?:exec|execdir|ok) ', '\n'
        ) }}
        when {{ matches('bare_line', shell ~ '(?:-[^ ]*+ )*+\\z') }} then {{ heredoc_body('redirect_words') }}
        else ''
    end
{% endmacro %}


{% macro heredoc_body(redirect_words) %}
    {% set word = element(only(redirect_words, 'word', "word like '<<%'"), 1) %}
    coalesce({{ replace_matches(word, '(?s)(?:\\A<<<?[ \'"\\x01]*+|[\\x02\'"]\\z)') }}, '')
{% endmacro %}
