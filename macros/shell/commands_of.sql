{# Reads the scripts of one depth: splits each into commands and each command into words, and finds its program.
   It continues the `with` that defines `scripts`. #}
{% macro commands_of(scripts, key, depth) %}
    {% set syntax = shell_syntax() %}
    {% set parent = key ~ ', is_indirect' ~ (', position, numbered_from' if depth else '') %}
    {% set is_last = 'numbered_from + part.number = 999' if depth else 'false' %}
    heredocs_cut as (
        select {{ parent }}, {{ cut_heredocs('script') }} as cut
        from {{ scripts }}
    ),

    -- A backslash at the end of a line continues it.
    continued as (
        select
            {{ parent }},
            cut.bodies,
            {{ size_of('cut.bodies') }} >= 200 and {{ matches('cut.rest', '\\S') }} as has_more_heredocs,
            replace({{ text_after_cut('cut') }}, {{ literal('\\\n') }}, ' ') as script
        from heredocs_cut
    ),

    -- Commands that shared a position would each get the files of all the others. So an inner script ends with the
    -- command that takes the last position, which is marked as unread.
    {% set all_parts = all_matches('script', syntax.command) %}
    split as (
        select
            {{ parent }},
            bodies,
            has_more_heredocs,
            {{ first_items(all_parts, '999 - numbered_from') if depth else all_parts }} as parts
        from continued
    ),

    parts as (
        select {{ parent }}, has_more_heredocs, {{ row_for_each(parts_with_neighbours(is_last)) }} as part
        from split
    ),

    -- `opening` is the operators, brackets and comments between a command and the one before it.
    -- The commands inside the one at position 3 are at 3.001, 3.002 and so on.
    texts as (
        select
            {{ key }},
            is_indirect,
            has_more_heredocs and part.number = 1 as has_more_heredocs,
            {{ is_last }} as has_more_commands,
            {% if depth == 0 %}
                cast(part.number as double)
            {% else %}
                round(position * 1e6 + (numbered_from + part.number) * 1e{{ 6 - 3 * depth }}) / 1e6
            {% endif %} as position,
            part.opening,
            part.before as text_before,
            part.after as text_after,
            part.heredoc,
            substring(part.text, length(part.opening) + 1) as text
        from parts
    ),

    -- Most commands are plain words with single spaces, and are their own line. The others are intricate.
    tokens as (
        select
            *,
            case when {{ matches('text', '[\'"\\\\<>#`(\\t]|  |\\$\\{|\\[\\[') }}
                then {{ all_matches('text', syntax.word) }} end as words
        from texts
    ),

    sorted_words as (
        select
            *,
            words is not null as is_intricate,
            {{ only('words', 'word', matches('word', '\\A[\\d&]?[<>](?:[^(]|\\z)')) }} as redirect_words,
            {{ only('words', 'word', 'not ' ~ matches('word', '\\A(?:#|[\\d&]?[<>](?:[^(]|\\z))')) }} as line_words
        from tokens
    ),

    lines as (
        select
            *,
            case
                when is_intricate
                    then {{ joined(each('line_words', 'word', as_one_word(unquoted('word', syntax))), ' ') }}
                else rtrim(text)
            end as line
        from sorted_words
    ),

    -- `prefix` is the keywords, assignments and wrappers before the program, and `bare_line` is the rest.
    prefixed as (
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
        from prefixed
    ),

    handed_on as (
        select
            *
            {%- if depth == 0 %}, {{ name_of_file_printed() }} as printed_name{% endif %}
            {%- if depth < 2 %}, {{ how_handed_on() }} as handed_as{% endif %}
        from bare
    )

    select
        {{ key }}, position, is_indirect, opening, text_before, text_after, redirect_words, prefix, bare_line,
        {% if depth == 0 %}
            {{ name_of_script_run() }} as script_name,
            printed_name,
            case when printed_name <> '' then coalesce(heredoc, {{ printed_text() }}) end as printed,
        {% endif %}
        {% if depth < 2 %}
            {{ inner_script(syntax) }} as inner_script,
            {{ indirect_script() }} as indirect_script,
            case when handed_as = 'code'
                then concat_ws(chr(10), replace(bare_line, chr(3), ' '), heredoc) end as source_code,
        {% endif %}
        heredoc as fed_text,
        case when has_more_commands then 'its script has too many commands' else {{ why_unread(depth == 2) }} end
            as unread
    from handed_on
{% endmacro %}


{# Each of a script's `parts` that is a command, with its heredoc and the start of its neighbours.
   What follows `;;` is a pattern of `case`, and no command, but the part that `is_last` must stay. #}
{% macro parts_with_neighbours(is_last) %}
    {% set described = each('parts', 'part', struct_of({
        'number': 'part_number',
        'opening': first_match('part', '\\A' ~ shell_syntax().gap),
        'text': 'part',
        'heredoc': heredoc_of('part', 'bodies'),
        'before': "case when part_number > 1 and part like '|%' then left("
            ~ element('parts', 'part_number - 1') ~ ', 60) end',
        'after': 'left(' ~ element('parts', 'part_number + 1') ~ ', 60)',
    }), 'part_number') %}
    {{ only(described, 'part', "part.opening <> part.text and (not contains(part.opening, ';;') or " ~ is_last ~ ')') }}
{% endmacro %}


{% macro as_one_word(text) %}replace({{ text }}, ' ', chr(3)){% endmacro %}
