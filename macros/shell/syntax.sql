{# The shell's grammar, as patterns. Every closing quote and bracket is optional, so that a clipped command still
   reads, and no pattern ever has to go back: reading takes time in proportion to the text.

   Two marks stand in the text while it is read. \x01 … \x02 encloses a heredoc's body (see heredocs.sql), and \x03 is
   a space inside a word, so that a command can be one line with a plain space between its words. #}

{% macro shell_syntax() %}
    {% set heredoc = '\\x01[^\\x02]*+\\x02?' %}
    {% set escape = '\\\\.?' %}
    {% set single = "'(?:[^'\\x01]++|" ~ heredoc ~ ")*+'?" %}
    {% set ansi = "\\$'(?:[^'\\\\]++|" ~ escape ~ ")*+'?" %}
    {% set backticks = '`[^`]*+`?' %}

    {# Brackets and double quotes nest in each other. Three levels are told apart. #}
    {% set nest = namespace(double='"(?:[^"\\\\\\x01]++|' ~ escape ~ '|' ~ heredoc ~ ')*+"?', brackets=none) %}
    {% set flat = namespace(double=nest.double) %}
    {% for level in range(3) %}
        {% set inside = ['[^()\'"\\\\\\x01]++', escape, heredoc, single, flat.double, nest.brackets] | select %}
        {% set nest.brackets = '\\((?:' ~ inside | join('|') ~ ')*+\\)?' %}
    {% endfor %}
    {% set double = '"(?:[^"\\\\$\\x01]++|' ~ [escape, heredoc, '\\$' ~ nest.brackets, '\\$'] | join('|') ~ ')*+"?' %}

    {% set piece = [
        '[^\\s;&|()<>\'"\\\\$=`\\[\\x01]++', escape, heredoc, ansi, single, double, backticks, '[$=<>]' ~ nest.brackets,
        '\\$\\{[^}]*+\\}?', '\\[\\[ [^\\]\\n]*+', '[$=\\[]',
    ] | join('|') %}
    {% set comment = '#[^\\n]*+' %}
    {% set gap = '(?:' ~ comment ~ '|\\(\\([^()]*+\\)\\)|[\\s;&|()])*+' %}
    {% set redirect = '(?:\\d?[<>]&|&>>?|>\\||\\d?>>?|<<<|<<|\\d?<)' %}

    {{ return({
        'gap': gap,
        'command': '(?s)' ~ gap ~ '(?:[ \\t]++(?:' ~ comment ~ ')?|' ~ piece ~ '|[<>]&|&>|>\\||[<>])*+',
        'word': '(?s)' ~ comment ~ '|(?:[<>]' ~ nest.brackets ~ '|' ~ redirect ~ '[ \\t]*+|' ~ piece ~ ')(?:' ~ piece ~ ')*+',
        'redirect': redirect,
        'quoting': '(?s)' ~ [ansi, single, double, escape, heredoc, '[$<>]' ~ nest.brackets, backticks, '[^\'"\\\\$<>`\\x01]++', '.'] | join('|'),
        'substitution': '(?s)' ~ [escape, heredoc, '\\$' ~ nest.brackets] | join('|'),
    }) }}
{% endmacro %}


{# A word with its quotes and escapes taken off. `$(…)` and variables stay as written. #}
{% macro unquoted(word, syntax) %}
    case
        when not {{ matches(word, '[\'"\\\\]') }} then {{ word }}
        when {{ matches(word, '\\A(?:\'[^\']*+\'|"[^"\\\\]*+")\\z') }} then substring({{ word }}, 2, length({{ word }}) - 2)
        else {{ joined(each(all_matches(word, syntax.quoting), 'piece', unquoted_piece('piece')), '') }}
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
