{# A path whose variable the same call sets, once, to a word or a glob. Any other variable stays, and is untold. #}

{# Everything in a script that may give a variable a value. #}
{% macro variable_bindings(script) %}
    {% set value = '(?:"[^"\\n]*"|' ~ "'[^'\\n]*'" ~ '|\\$\\([^()]*\\)|[^\\s;&|"\'])*+' %}
    {{ all_matches(script, '\\b(?:\\w+\\+?=' ~ value ~ '|for \\w+ in [^;\\n]*|(?:read|mapfile|getopts|unset|printf -v) [^;\\n|<]*)') }}
{% endmacro %}


{% macro with_first_variable_told(path, bindings) %}
    {% set binds = begins('binding', "variable || '='") ~ ' or ' ~ begins('binding', "variable || '+='")
        ~ ' or ' ~ begins('binding', "'for ' || variable || ' '")
        ~ " or not contains(binding, '=') and binding not like 'for %' and contains(binding || ' ', ' ' || variable || ' ')" %}
    {% set value = replace_matches(element('own', 1), '(?:\\A(?:\\w+=|for \\w+ in )|["\']| +\\z)') %}
    {% set value = replace_matches(value, '\\A\\$\\(mktemp(?: -d)?\\)', '/tmp/mktemp') %}
    {% set told %}
        case
            when {{ size_of('own') }} <> 1 or {{ matches(element('own', 1), '\\A(?:\\w+\\+=|for \\w+ in [^ ]+ +[^ ]|[^=]*\\z)') }}
                and not {{ matches(element('own', 1), '\\Afor \\w+ in [^ ]+ *\\z') }} then {{ path }}
            else {{ first_match(path, '\\A[^$]*') }} || {{ value }}
                || {{ replace_matches(path, '\\A[^$]*\\$(?:\\w+|\\{\\w+\\})') }}
        end
    {% endset %}
    {{ let({
        'variable': replace_matches(first_match(path, '\\A[^$]*\\$(\\w+|\\{\\w+\\})', 1), '[{}]'),
        'own': only(bindings, 'binding', "variable <> '' and (" ~ binds ~ ')'),
    }, told) }}
{% endmacro %}


{# A path with what the shell itself would put in: the folder that it is in, that for scratch files, and any date. #}
{% macro with_usual_values(path) %}
    {% set path = replace_matches(path, '\\A\\$(?:PWD\\b|\\{PWD\\}|\\(pwd\\))', '.') %}
    {% set path = replace_matches(path, '\\A\\$(?:TMPDIR\\b|\\{TMPDIR(?::-/tmp)?\\})', '/tmp') %}
    {{ replace_matches(path, '\\$\\(date(?: [^()/]*)?\\)', '*') }}
{% endmacro %}
