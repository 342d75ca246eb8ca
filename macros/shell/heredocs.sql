{# Moves each heredoc's body up to its `<<`, between the marks \x01 and \x02, where it reads as one quoted word.

   A pattern cannot say "up to the same word again". So each distinct delimiter of a script gets one of eight pairs of
   marks, which are put on the lines that open and close it, and a pattern then pairs those up from left to right. #}

{% macro heredoc_opener(group='') %}
    {{ return('<<-?[ \\t]*+[\'"\\\\]*+(' ~ group ~ '[A-Za-z_][\\w.-]*+)[\'"\\\\]*+') }}
{% endmacro %}


{% macro heredoc_delimiters(script) %}
    {{ distinct_items(all_matches(script, heredoc_opener(), 1), 100) }}
{% endmacro %}


{# `delimiters` is a column that holds heredoc_delimiters(script). #}
{% macro with_heredocs_inline(script, delimiters) %}
    {% set lines = each(split_on(script, '\n'), 'text_line', marked_line('text_line', delimiters)) %}
    {% set sections = [] %}
    {% for pair in range(8) %}
        {% do sections.append('\\x%02x[^\\x%02x]*+\\x%02x?' | format(14 + pair, 22 + pair, 22 + pair)) %}
    {% endfor %}
    {% set found = all_matches(joined(lines, '\n'), sections | join('|') ~ '|[^\\x0e-\\x15]++') %}
    {{ replace_matches(joined(each(found, 'section', inlined_section('section')), ''), '[\\x0e-\\x1d]') }}
{% endmacro %}


{# On an opening line, the mark takes the delimiter's place. On a closing line, it follows the delimiter. #}
{% macro marked_line(line, delimiters) %}
    {% set opened = 'array_position(' ~ delimiters ~ ', ' ~ first_match(line, heredoc_opener(), 1) ~ ')' %}
    {# A closing line may also end the quote or the `$(` around the heredoc. #}
    {% set closing = '\\A\\t*+([A-Za-z_][\\w.-]*+)(?:[\'")]++(?:[ ;|&].*)?|[ \\t]*+)\\z' %}
    {% set closed = 'array_position(' ~ delimiters ~ ', ' ~ first_match(line, closing, 1) ~ ')' %}
    {# The `<<` must stand outside quotes, or in a quote that holds commands: after `$(`, or as the string of `-c`. #}
    {% set in_command = '(?:\\A|\\$\\([^(]|sh -[a-z]*c [\'"])(?:[^\'"#<(]|\\b#|\\([^(]|<[^<]|\'[^\']*+\'|"[^"]*+")*+<<[^<]' %}
    case
        when contains({{ line }}, '<<') then case
            when {{ opened }} > 0 and {{ matches(line, in_command) }}
                then replace(
                    {{ replace_matches(line, '\\A(.*?)' ~ heredoc_opener('?:'), '\\1<<\x04') }},
                    chr(4), chr(cast(14 + {{ opened }} % 8 as int))
                )
            else {{ line }}
        end
        when {{ matches(line, closing) }} then case
            when {{ closed }} > 0
                then replace(
                    {{ replace_matches(line, '\\A(\\t*+[\\w.-]++)', '\\1\x04') }},
                    chr(4), chr(cast(22 + {{ closed }} % 8 as int))
                )
            else {{ line }}
        end
        else {{ line }}
    end
{% endmacro %}


{# A section that starts with an opening mark holds the rest of that line, the body, and the closing delimiter. #}
{% macro inlined_section(section) %}
    {% set rest_of_line = 'split_part(' ~ section ~ ', chr(10), 1)' %}
    {% set after_line = 'substring(' ~ section ~ ', length(' ~ rest_of_line ~ ') + 2)' %}
    case
        when ascii({{ section }}) between 14 and 21
            then chr(1) || {{ replace_matches(after_line, '[\\w.-]*+[\\x16-\\x1d]\\z') }} || chr(2) || {{ rest_of_line }}
        else {{ section }}
    end
{% endmacro %}
