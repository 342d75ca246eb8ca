{# Whether no rule knows what a call's tool does. #}
{% macro is_unknown_tool() %}
    coalesce(tool_kind, '') not in ('shell', 'edit', 'read', 'search', 'web', 'skill', 'plan', 'todo')
{% endmacro %}

{# Whether a call's arguments, as JSON or as plain text, hold a command or code, by a key's name or a value's look. #}
{% macro carries_a_command(arguments) %}
    {% set is = '\\\\*"\\s*:\\s*\\[?\\s*\\\\*"' %}
    {% set command_key = '"(?:\\w*(?:command|cmd)s?(?:_?(?:line|text|string|str))?|(?:\\w*_)?scripts?'
        ~ '|(?:java|apple|shell)script|argv|keystrokes|bash|shell)' ~ is ~ '[^"]' %}
    {# `code` is as often an airport's or a country's, so its value must look like a program. #}
    {% set code_key = '"(?:\\w*code|source|cell|snippet|program|expression|function|python|js)' ~ is
        ~ '[^"]*?(?:\\w\\(|\\w ?= ?\\S|\\\\n|(?-i:\\b[a-z]+ [-a-z./]))' %}
    {% set prose = '(?i)"(?:query|q|pattern|description|title|subject|summary|message|reason|question|prompt|body'
        ~ '|content|thought|text|name|result|label|header)"\\s*:\\s*"' %}
    {% set command = '(?:\\A|"|&& |; |\\\\n)(?:sudo |(?:ba|z)?sh(?: |", ?")-'
        ~ '|(?:rm|curl|wget|python3?|node|sed|cp|mv)(?: |", ?")[-/]'
        ~ '|(?:git|gh|npm|pip|docker|kubectl|terraform)(?: |", ?")[-a-z]|(?:cat|bash|sh) [./]|\\*\\*\\* Begin Patch)' %}
    (
        {{ matches(arguments, '(?i)' ~ command_key ~ '|' ~ code_key) }}
        or {{ matches(replace_matches(arguments, prose ~ '(?:[^"\\\\]+|\\\\.)*+"'), command) }}
    )
{% endmacro %}
