{# What an entry of rules.yml means, given the ways in which people type one. #}

{# The entries of one value. Each also stands as it was typed, since a real name may hold a comma or a brace. #}
{% macro rule_entries(key, value, warnings) %}
    {% set re = modules.re %}
    {% set kind = 'path' if key.endswith('_paths') else 'command' if key == 'test_runners' else 'task' %}
    {# Lines, commas outside braces, and the dashes of a list that YAML took for one text. #}
    {% set separator = '(?m)(?:^|\\s)#.*|\\n|[,;](?![^{}]{0,200}\\})|(?:^|\\s)-\\s|^-'
        ~ {'path': '|\\s-?(?=[.~]?/)', 'command': '', 'task': '|\\|(?![^()]{0,200}\\))'}[kind] %}
    {% set entries = [] %}
    {% for typed in ([value] if value is string else value) %}
        {% do entries.append(typed | trim) %}
        {% for part in re.split(separator, typed) | map('trim') | select %}
            {% for spelling in without_braces(part) %}
                {% set entry = respelled(kind, spelling) %}
                {% set doubt = doubt_about(kind, entry) or kind == 'path' and value is string and ' ' in entry
                    and 'is read as one path; write a list, such as [a, b]' %}
                {% if doubt %}
                    {% do warnings.append(key ~ ': ' ~ tojson(part[:80]) ~ ' ' ~ doubt) %}
                {% else %}
                    {% for home in ('~', '$HOME', '/root', '/home/*', '/Users/*') if entry.startswith('~/') %}
                        {% do entries.append(home ~ entry[1:]) %}
                    {% endfor %}
                    {% do entries.append(entry) %}
                {% endif %}
            {% endfor %}
        {% endfor %}
    {% endfor %}
    {{ return(entries | unique(case_sensitive=true) | list) }}
{% endmacro %}


{# `a{b,c}` is `ab` and `ac`. Past 64 spellings the braces stay, and draw a warning. #}
{% macro without_braces(text, room=64) %}
    {% set found = modules.re.search('\\{([^{},]*,[^{}]*)\\}', text) %}
    {% set choices = found.group(1).split(',') if found else [] %}
    {% if not choices or choices | length > room %}{{ return([text]) }}{% endif %}
    {% set spellings = [] %}
    {% for choice in choices %}
        {% do spellings.extend(without_braces(
            text[:found.start()] ~ choice | trim ~ text[found.end():], room // choices | length)) %}
    {% endfor %}
    {{ return(spellings) }}
{% endmacro %}


{% macro respelled(kind, text) %}
    {% set quotes = '["\'`\u2018\u2019\u201c\u201d]' %}
    {% set fixes = [('[\u200b\ufeff]', ''), ('\\A' ~ quotes ~ '+|' ~ quotes ~ '\\Z', '')] + {
        'path': [
            ('\\Afile://', ''), ('\\A\\$\\{?HOME\\}?/', '~/'), ('\\\\ ', ' '),
            ('\\\\{1,2}(?![dws][+*{])(?=[\\w*]|\\Z)', '/'), ('/(?:\\.?/)+', '/'), ('/\\*\\*(?=[^/*])', '/**/*'),
        ],
        'command': [
            (quotes, ''), ('\\ABash\\((.*?)(?::\\*| \\*)?\\)\\Z', '\\1'), ('\\A\\$ ', ''), ('\u2026', '...'),
            (' \\.\\.\\.\\Z', ''), ('\\\\{1,2}(?![bdws](?:[+*{]|\\Z))(?<!^.)(?=\\w)', '/'),
        ],
        'task': [],
    }[kind] %}
    {% set fixed = namespace(text=text) %}
    {% for slip, meant in fixes %}{% set fixed.text = modules.re.sub(slip, meant, fixed.text) %}{% endfor %}
    {{ return(fixed.text | trim) }}
{% endmacro %}


{# Why an entry may never match, if there is a reason. #}
{% macro doubt_about(kind, entry) %}
    {% set doubts = [
        ('path command task', '[\\x00-\\x1f]', 'holds a control character; put a backslash in single quotes'),
        ('path command task', '\\A!', 'cannot make an exception; list only what the rule covers'),
        ('path command task', '\\A\\^|\\$\\Z|\\\\|(?<![\\w*])\\.\\*|\\.\\+|[?\\[]|\\([^()]*\\||\\{[^{},]*,',
            'is read as plain text, and not as a regular expression; use * for any part of a name'),
        ('path task', '\\$[\\w{]|%\\w+%', 'holds a variable, which is not expanded; write its value'),
        ('path', '\\|', 'is read as one path; give each its own entry'),
        ('path', '(?:\\A|/)\\.\\.(?:/|\\Z)|\\A[./]*\\Z', 'names no fixed place; write the folder by its name'),
        ('command', '&&|\\|\\||\\s[|<>]|\\|\\s|/\\Z|\\A\\Z', 'is not one command; give the first words of the runner alone'),
    ] %}
    {% for kinds, sign, doubt in doubts if kind in kinds and modules.re.search(sign, entry) %}
        {{ return(doubt) }}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}
