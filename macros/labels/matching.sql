{# How a rule names commands.

   A rule reads `words`: the program and its operands, less the options. For a script it is the script's own name, so
   `python manage.py test` is `manage.py test`. In a rule, `*` is any part of a word, `a|b` is either word, and `...`
   is any number of words. A rule matches the first words of a command, whatever follows them. #}

{# `commands` is a list of rules, or a dict from a program to the rules for its operands. #}
{% macro runs_any(commands, column='words') %}
    {% set patterns = [] %}
    {% for command in commands %}
        {% set operands = commands[command] if commands is mapping else [] %}
        {% set alternatives = [] %}
        {% for operand in operands %}{% do alternatives.append(words_pattern(operand)) %}{% endfor %}
        {% do patterns.append(words_pattern(command) ~ (' (?:' ~ alternatives | join('|') ~ ')' if operands else '')) %}
    {% endfor %}
    {{ return(matches(column, '\\A(?:' ~ patterns | join('|') ~ ')(?: |\\z)') if patterns else 'false') }}
{% endmacro %}


{% macro words_pattern(rule) %}
    {% set words = [] %}
    {% for word in rule.split() %}
        {% set escaped = modules.re.escape(word).replace('\\*', '[^ ]*').replace('\\|', '|') %}
        {% do words.append('(?:.* )?' if word == '...' else '(?:' ~ escaped ~ ') ') %}
    {% endfor %}
    {{ return((words | join).rstrip()) }}
{% endmacro %}


{# Whether a command has one of these options. #}
{% macro has_option(options) %}
    {{ return(matches('command', ' ' ~ words_pattern(options.split() | join('|')) ~ '(?:[ =]|\\z)')) }}
{% endmacro %}


{# Programs that run a project's named scripts, as the first words of a rule. #}
{% macro script_runners() %}
    {{ return([
        'npm|pnpm|yarn|bun|mise|turbo|nx|lerna|composer|hatch run|run-script', 'yarn workspace *',
        'yarn workspace * run', 'pnpm|yarn|turbo|nx|composer|poe|invoke', 'deno task',
    ]) }}
{% endmacro %}


{# Whether a script runner or a build tool is asked for one of these tasks. #}
{% macro runs_task(tasks) %}
    {% set commands = {'make|gmake|just|task|rake|ninja': ['... ' ~ tasks]} %}
    {% for runner in script_runners() %}{% do commands.update({runner: [tasks]}) %}{% endfor %}
    {{ return(runs_any(commands)) }}
{% endmacro %}


{# A pattern for paths in or below these places. `*` is any part of a name, and `**` any number of folders. #}
{% macro places_pattern(places) %}
    {% set patterns = [] %}
    {% for place in places %}
        {% set name = modules.re.escape(place.removeprefix('./').rstrip('/').removesuffix('/**').removeprefix('**/')) %}
        {% do patterns.append(
            ('(?:\\A|[\\s\'"=(])' if name.startswith('/') else '(?:\\A|[/\\s\'"=({$])')
            ~ name.replace('\\*\\*/', '(?:.*/)?').replace('\\*', '[^/]*')
        ) %}
    {% endfor %}
    {{ return('(?:' ~ patterns | join('|') ~ ')' if patterns else '\\A\\x00never') }}
{% endmacro %}


{# A condition as true or false, never null. Unlike a bare one in a select list, it stops once it is decided. #}
{% macro holds(condition) %}case when {{ condition }} then true else false end{% endmacro %}
