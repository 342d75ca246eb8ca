{# The shell's grammar, as patterns. Every closing quote and bracket is optional, so that a clipped command still
   reads, and no pattern ever has to go back: reading takes time in proportion to the text.

   Two marks stand in the text while it is read. \x02 numbers a heredoc (see heredocs.sql), and \x03 is a space inside
   a word, so that a command can be one line with a plain space between its words. #}

{% macro shell_syntax() %}
    {% set escape = '\\\\.?' %}
    {% set single = "'[^']*'?" %}
    {% set ansi = "\\$'(?:[^'\\\\]+|" ~ escape ~ ")*+'?" %}
    {% set backticks = '`[^`]*`?' %}

    {# Brackets are matched to a depth of three. #}
    {% set plain_double = '"(?:[^"\\\\]+|' ~ escape ~ ')*+"?' %}
    {% set nest = namespace(brackets=none) %}
    {% for _ in range(3) %}
        {% set inside = ['[^()\'"\\\\]+', escape, single, plain_double, nest.brackets] | select %}
        {% set nest.brackets = '\\((?:' ~ inside | join('|') ~ ')*+\\)?' %}
    {% endfor %}
    {% set brackets = nest.brackets %}
    {% set double = '"(?:[^"\\\\$]+|' ~ escape ~ '|\\$' ~ brackets ~ '|\\$)*+"?' %}

    {% set piece = [
        '[^\\s;&|()<>\'"\\\\$=`\\[]+', escape, ansi, single, double, backticks, '[$=<>]' ~ brackets,
        '\\$\\{[^}]*\\}?', '\\[\\[ (?:[^\\]\\n]+|\\][^\\]\\n])*+', '[$=\\[]',
    ] | join('|') %}
    {% set comment = '#[^\\n]*' %}
    {% set gap = '(?:' ~ comment ~ '|\\(\\([^()]*\\)\\)|[\\s;&|()])*+' %}
    {% set redirect = '(?:\\d?[<>]&|&>>?|>\\||\\d?>>?|<<<|<<|\\d?<)' %}

    {{ return({
        'gap': gap,
        'command': '(?s)' ~ gap ~ '(?:[ \\t]+(?:' ~ comment ~ ')?|' ~ piece ~ '|[<>]&|&>|>\\||[<>])*+',
        'word': '(?s)' ~ comment ~ '|(?:[<>]' ~ brackets ~ '|' ~ redirect ~ '[ \\t]*|' ~ piece ~ ')(?:' ~ piece ~ ')*+',
        'redirect': redirect,
        'quoting': '(?s)' ~ [ansi, single, double, escape, '[$<>]' ~ brackets, backticks, '[^\'"\\\\$<>`]+',
            '.'] | join('|'),
        'substitution': '(?s)' ~ escape ~ '|\\$' ~ brackets,
    }) }}
{% endmacro %}


{# A word with its quotes and escapes taken off. `$(…)` and variables stay as written. #}
{% macro unquoted(word, syntax) %}
    {% set single, double, backslash = literal("'"), literal('"'), literal('\\') %}
    case
        when not (contains({{ word }}, {{ single }}) or contains({{ word }}, {{ double }})
            or contains({{ word }}, {{ backslash }}))
            then {{ word }}
        when {{ matches(word, "\\A'[^']*'\\z") }} then replace({{ word }}, {{ single }}, '')
        when {{ matches(word, '\\A"(?:[^"\\\\]+|\\\\[^"\\\\$`])*+"\\z') }} then replace({{ word }}, {{ double }}, '')
        {#- Under `let`, this long pattern is compiled only for the batches of rows that need it. #}
        else {{ let(
            {'mixed': word}, joined(each(all_matches('mixed', syntax.quoting), 'piece', unquoted_piece('piece')), '')
        ) }}
    end
{% endmacro %}

{% macro unquoted_piece(piece) %}
    case
        when {{ matches(piece, "\\A\\$?'") }} then {{ replace_matches(piece, "(?:\\A\\$?'|'\\z)") }}
        when {{ piece }} like '"%' then {{ replace_matches(piece, '\\\\(["\\\\$`])|\\A"|"\\z', '\\1') }}
        when {{ begins(piece, literal('\\')) }} then substring({{ piece }}, 2)
        else {{ piece }}
    end
{% endmacro %}


{# The list of scripts that a command runs through `$(…)`, `<(…)` or backticks. #}
{% macro substituted_scripts(text, syntax) %}
    {% set found %}
        case
            when piece like '"%' then {{ all_matches('piece', syntax.substitution) }}
            else {{ list_of(['piece']) }}
        end
    {% endset %}
    {% set pieces = 'flatten(' ~ each(all_matches(text, syntax.quoting), 'piece', found) ~ ')' %}
    {{ each(
        only(pieces, 'piece', matches('piece', '\\A(?:[$<>]\\([^(]|`)')),
        'piece',
        replace_matches('piece', '(?:\\A(?:.\\(|`)|[)`]\\z)')
    ) }}
{% endmacro %}


{% macro contains_any(text, parts) -%}
    ({% for part in parts %}contains({{ text }}, {{ literal(part) }}){{ ' or ' if not loop.last }}{% endfor %})
{%- endmacro %}
