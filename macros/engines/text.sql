{# Text and regular expressions.

   Patterns are written once, in the subset that RE2 (DuckDB) and Java (Spark) share: no lookaround, no back-reference,
   and \z for the end. A group that repeats without bound must be possessive, `(…)*+`, or Java runs out of stack on
   long text. RE2 needs no such hint and gets the plain form, so a pattern must match the same text either way. #}

{% macro literal(text) %}{{ return(adapter.dispatch('literal', 'autopilot')(text)) }}{% endmacro %}

{% macro duckdb__literal(text) %}{{ return("'" ~ text.replace("'", "''") ~ "'") }}{% endmacro %}

{% macro spark__literal(text) %}{{ return("'" ~ text.replace('\\', '\\\\').replace("'", "\\'") ~ "'") }}{% endmacro %}


{% macro regex(pattern) %}{{ return(adapter.dispatch('regex', 'autopilot')(pattern)) }}{% endmacro %}

{% macro duckdb__regex(pattern) %}
    {{ return(duckdb__literal(pattern.replace('*+', '*').replace('++', '+'))) }}
{% endmacro %}

{# As in RE2, only \n ends a line, and only ASCII letters make a word. #}
{% macro spark__regex(pattern) %}
    {{ return(spark__literal('(?d)' ~ pattern.replace('\\b', '(?:(?<=\\w)(?!\\w)|(?<!\\w)(?=\\w))'))) }}
{% endmacro %}


{% macro matches(text,
    pattern) %}{{ return(adapter.dispatch('matches', 'autopilot')(text, regex(pattern))) }}{% endmacro %}

{% macro duckdb__matches(text, pattern) %}{{ return('regexp_matches(' ~ text ~ ', ' ~ pattern ~ ')') }}{% endmacro %}

{% macro spark__matches(text, pattern) %}{{ return('regexp_like(' ~ text ~ ', ' ~ pattern ~ ')') }}{% endmacro %}


{# The first match, or one group of it; '' if there is none. #}
{% macro first_match(text, pattern, group=0) %}
    {{ return('regexp_extract(' ~ text ~ ', ' ~ regex(pattern) ~ ', ' ~ group ~ ')') }}
{% endmacro %}


{% macro all_matches(text, pattern, group=0) %}
    {{ return('regexp_extract_all(' ~ text ~ ', ' ~ regex(pattern) ~ ', ' ~ group ~ ')') }}
{% endmacro %}


{# Replaces every match; a pattern that starts with \A and has no `|` has at most one. \1 in the replacement is the
   first group. #}
{% macro replace_matches(text, pattern, replacement='') %}
    {{ return(adapter.dispatch('replace_matches', 'autopilot')(text, pattern, replacement)) }}
{% endmacro %}

{% macro duckdb__replace_matches(text, pattern, replacement) %}
    {% set options = '' if pattern.removeprefix('(?s)').startswith('\\A') and '|' not in pattern else ", 'g'" %}
    {{ return('regexp_replace(' ~ text ~ ', ' ~ regex(pattern) ~ ', ' ~ literal(replacement) ~ options ~ ')') }}
{% endmacro %}

{% macro spark__replace_matches(text, pattern, replacement) %}
    {% set replacement = replacement.replace('$', '\\$').replace('\\1', '$1').replace('\\2', '$2') %}
    {{ return('regexp_replace(' ~ text ~ ', ' ~ regex(pattern) ~ ', ' ~ literal(replacement) ~ ')') }}
{% endmacro %}


{% macro split_on(text,
    separator) %}{{ return(adapter.dispatch('split_on', 'autopilot')(text, separator)) }}{% endmacro %}

{% macro duckdb__split_on(text, separator) %}
    {{ return('string_split(' ~ text ~ ', ' ~ literal(separator) ~ ')') }}
{% endmacro %}

{% macro spark__split_on(text, separator) %}
    {{ return('split(' ~ text ~ ', ' ~ literal(modules.re.escape(separator)) ~ ')') }}
{% endmacro %}


{# Whether one expression starts with another. #}
{% macro begins(text, start) %}{{ return(adapter.dispatch('begins', 'autopilot')(text, start)) }}{% endmacro %}

{% macro duckdb__begins(text, start) %}{{ return('starts_with(' ~ text ~ ', ' ~ start ~ ')') }}{% endmacro %}

{% macro spark__begins(text, start) %}{{ return('startswith(' ~ text ~ ', ' ~ start ~ ')') }}{% endmacro %}

{# The first of these keys that a JSON object has, as text. Null if it has none, or is no JSON. #}
{% macro json_field(json, keys) %}{{ return(adapter.dispatch('json_field', 'autopilot')(json, keys)) }}{% endmacro %}
{% macro duckdb__json_field(json, keys) -%}
    case when json_valid({{ json }}) then {{ element(only(
        'json_extract_string(' ~ json ~ ", ['$." ~ keys | join("', '$.") ~ "'])", 'field', 'field is not null'),
            1) }} end
{%- endmacro %}
{% macro spark__json_field(json, keys) -%}
    coalesce({% for key in keys %}get_json_object({{ json }}, '$.{{ key }}'){{ ', ' if not loop.last }}{% endfor %})
{%- endmacro %}


{% macro is_one_of(column, words) %}
    {{ return(column ~ " in ('" ~ words.split() | join("', '") ~ "')") }}
{% endmacro %}


{% macro contains_any(text, parts) -%}
    ({% for part in parts %}contains({{ text }}, {{ literal(part) }}){{ ' or ' if not loop.last }}{% endfor %})
{%- endmacro %}
