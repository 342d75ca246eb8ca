{# One row for each simple command in some scripts. models/marts/shell_commands.yml documents the columns.

   `scripts` is a relation with the `key` columns and `script`. A command may hold further scripts (`bash -c '…'`,
   `$(…)`, `find -exec`), and those are read in turn, to a depth of two. #}

{% macro simple_commands(scripts, key) %}
    {% set syntax = shell_syntax() %}
    {% set key = key | join(', ') %}
    with scripts_0 as (
        select
            {{ key }},
            case
                when {{ contains_any('script', '\r\x01\x02\x03\x0b') }}
                    then {{ replace_matches("replace(script, chr(13), '')", '[\\x01-\\x03\\x0b]', ' ') }}
                else script
            end as script
        from {{ scripts }}
    ),

    {% for depth in range(3) %}
        level_{{ depth }} as {{ computed_once() }} ({{ commands_of('scripts_' ~ depth, key, depth, syntax) }}),

        {% if not loop.last %}
            scripts_{{ depth + 1 }} as (
                select {{ key }}, position, inner_script as script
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
    {% set parent = key ~ (', position' if depth else '') %}
    with without_heredocs as (
        select {{ parent }}, {{ cut_heredocs('script') }} as cut
        from {{ scripts }}
    ),

    split as (
        select
            {{ parent }},
            cut.bodies,
            {{ all_matches('replace(' ~ text_after_cut('cut') ~ ', ' ~ literal('\\\n') ~ ", ' ')",
                syntax.command) }} as parts
        from without_heredocs
    ),

    -- What follows `;;` is a pattern of `case`, and no command.
    parts as (
        select
            {{ parent }},
            {{ row_for_each(only(each('parts', 'part', struct_of({
                'number': 'part_number',
                'opening': first_match('part', '\\A' ~ syntax.gap),
                'text': 'part',
                'heredoc': heredoc_of('part', 'bodies'),
                'before': "case when part_number > 1 and part like '|%' then left("
                    ~ element('parts', 'part_number - 1') ~ ', 60) end',
                'after': 'left(' ~ element('parts', 'part_number + 1') ~ ', 60)',
            }), 'part_number'), 'part', "part.opening <> part.text and not contains(part.opening, ';;')")) }} as part
        from split
    ),

    texts as (
        select
            {{ key }},
            {% if depth == 0 %}
                cast(part.number as double)
            {% else %}
                round(position * 1e6 + least(part.number, 999) * 1e{{ 6 - 3 * depth }}) / 1e6
            {% endif %} as position,
            part.opening,
            part.before as text_before,
            part.after as text_after,
            part.heredoc,
            substring(part.text, length(part.opening) + 1) as text
        from parts
    ),

    -- Most commands are plain words with single spaces, and are their own line.
    tokens as (
        select
            *,
            case when {{ matches('text', '[\'"\\\\<>#`(\\t]|  |\\$\\{|\\[\\[') }}
                then {{ all_matches('text', syntax.word) }} end as words
        from texts
    ),

    lines as (
        select
            {{ key }}, position, opening, text_before, text_after, heredoc, text, words is not null as is_intricate,
            {{ only('words', 'word', matches('word', '\\A[\\d&]?[<>](?:[^(]|\\z)')) }} as redirect_words,
            case when words is null then rtrim(text) else {{ joined(each(
                only('words', 'word', 'not ' ~ matches('word', '\\A(?:#|[\\d&]?[<>](?:[^(]|\\z))')),
                'word',
                'replace(' ~ unquoted('word', syntax) ~ ", ' ', chr(3))"
            ), ' ') }} end as line
        from tokens
    ),

    unwrapped as (
        select
            *,
            case
                when line = 'env' or line like 'command -v %' or line like 'command -V %' then ''
                else {{ first_match("line || ' '", command_prefix()) }}
            end as prefix
        from lines
    ),

    bare as (
        select *, case when prefix = '' then line else substring(line, length(prefix) + 1) end as bare_line
        from unwrapped
    )

    select
        {{ key }}, position, opening, text_before, text_after, redirect_words, prefix, bare_line,
        case when not {{ matches('bare_line', '\\A(?:cat|tee)\\b') }} or text_after like '|%'
            then heredoc end as heredoc,
        {{ inner_script(syntax) if depth < 2 else "''" }} as inner_script
    from bare
{% endmacro %}


{# All that a command has another shell, or a subshell, run: one script, or ''. #}
{% macro inner_script(syntax) %}
    {% set shell = '\\A(?:/[^ ]*/)?(?:' ~ shells().split() | join('|') ~ '|su)(?: |\\z)' %}
    {% set up_to_string = shell ~ '(?:(?:-o )?[^ ]* ){0,4}?-[a-z]*c[a-z]* ' %}
    {% set executed = replace_matches(first_match('text', '(?s) -(?:exec|execdir|ok) .*'),
        ' (?:\\\\;|[\'"];[\'"]|\\+)(?: -[^e][^ ]*)*+') %}
    case
        when is_intricate and {{ contains_any('text', ['$(', '<(', '>(', '`']) }}
            then {{ joined(substituted_scripts('text', syntax), '\n') }} || chr(10)
        else ''
    end || case
        when not {{ matches('bare_line', shell ~ '|\\A(?:eval|find) ') }} then ''
        when {{ matches('bare_line', up_to_string) }}
            then replace(split_part({{ replace_matches('bare_line', up_to_string) }}, ' ', 1), chr(3), ' ')
        when bare_line like 'eval %' then replace(substring(bare_line, 6), chr(3), ' ')
        when bare_line like 'find %' then {{ replace_matches(executed, ' -(?:exec|execdir|ok) ', '\n') }}
        when {{ matches('bare_line', shell ~ '(?:-[^ ]* ?)*+\\z') }} then coalesce(heredoc, '')
        else ''
    end
{% endmacro %}
