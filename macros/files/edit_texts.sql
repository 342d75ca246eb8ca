{# Reading the text that an edit puts in and takes out. A side that cannot be told is null. #}

{% macro keys_of_new_text() %}
    {{ return([
        'content', 'file_text', 'fileText', 'streamContent', 'contents', 'CodeContent', 'new_string', 'newString',
        'new_str', 'new_text', 'newText',
    ]) }}
{% endmacro %}


{# Texts, one below the other. Null if there are none. #}
{% macro stacked(texts) %}
    {{ let({'pile': texts}, 'case when ' ~ size_of('pile') ~ ' > 0 then ' ~ joined('pile', '\n') ~ ' end') }}
{% endmacro %}


{# The strings under any of these keys, at any depth of some JSON. #}
{% macro json_strings(json, keys) %}
    {{ each(
        all_matches(json, '"(?:' ~ keys | join('|') ~ ')": ?("(?:[^"\\\\]+|\\\\.)*+")', 1),
        'quoted', json_field("'{\"text\":' || quoted || '}'", ['text'])
    ) }}
{% endmacro %}


{# The lines of `text` that `other` lacks, to quote from. Of two long texts it gives all of `text`, as the search grows
   with the square of their size. #}
{% macro lines_not_in(text, other) %}
    case
        when {{ text }} is null or coalesce({{ other }}, '') = '' then {{ text }}
        when cast(length({{ text }}) as double) * length({{ other }}) > 1e8 then {{ text }}
        else {{ joined(only(split_on(text, '\n'), 'line',
            'not contains(chr(10) || ' ~ other ~ ' || chr(10), chr(10) || line || chr(10))'), '\n') }}
    end
{% endmacro %}


{# A patch, cut into one part for each file. A part's first line is the file's name. #}
{% macro parts_of_patch(patch) %}
    {% set header = '(?m)^(?:\\*\\*\\* (?:Add|Update|Delete) File: '
        ~ '|--- (?:[ab]/)?([^\\t\\n]*).*\\n\\+\\+\\+ /dev/null.*'
        ~ '|--- .*\\n\\+\\+\\+ (?:[ab]/)?)' %}
    {{ split_on(replace_matches(patch, header, '\x01\\1'), '\x01') }}
{% endmacro %}


{# What `\n`, `\t` and a backslash before punctuation stand for. #}
{% macro unescaped(text) %}
    {{ replace_matches(
        'replace(replace(' ~ text ~ ', ' ~ literal('\\n') ~ ', chr(10)), ' ~ literal('\\t') ~ ', chr(9))',
        '\\\\([^\\w\\s])', '\\1'
    ) }}
{% endmacro %}


{# One instruction of `sed` or `perl -p`. The groups are its address, and what it does there. #}
{% macro sed_instruction() %}
    {% set substitutions = [] %}
    {% for mark in '/|#@,:~!%' %}
        {% set part = '(?:[^' ~ mark ~ '\\\\\\n]+|\\\\(?s:.))*+[' ~ mark ~ ']' %}
        {% do substitutions.append('s[' ~ mark ~ ']' ~ part ~ part) %}
    {% endfor %}
    {% set place = '(?:/(?:[^/\\\\\\n]+|\\\\.)*+/|\\+?\\d+|\\$)' %}
    {{ return('(?:\\A|[\\x01\\n;{])[ ]*(' ~ place ~ '(?:,' ~ place ~ ')?)? *\\{? *(' ~ substitutions | join('|')
        ~ '|d\\b|[aic][\\\\ ][^\\x01]*|[aic][@#/][^\\x01]*)') }}
{% endmacro %}


{# A string literal of Python, JavaScript or Ruby. #}
{% macro string_literal() %}
    {{ return('[rbf]?(?:"""(?s:.*?)"""|' ~ "'''(?s:.*?)'''|" ~ '"(?:[^"\\\\\\n]+|\\\\.)*+"|'
        ~ "'(?:[^'\\\\\\n]+|\\\\.)*+'|`[^`]*`)") }}
{% endmacro %}


{# The text of the string literals in `code` that follow any of these patterns. #}
{% macro literals_after(code, patterns) %}
    {% set literals = all_matches(code, '(?:' ~ patterns | join('|') ~ ')\\s*(' ~ string_literal() ~ ')', 1) %}
    {% set quote = '(?:"""|' ~ "'''|[\"'`])" %}
    {{ unescaped(replace_matches(
        "chr(1) || nullif(" ~ joined(literals, '\x02\n\x01') ~ ", '') || chr(2)",
        '\\x01[rbf]?' ~ quote ~ '|' ~ quote ~ '?\\x02'
    )) }}
{% endmacro %}
