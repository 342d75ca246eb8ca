{# A team's own rules, from rules.yml in the plane. docs/labels.md describes the file. #}

{% macro no_team_rules() %}
    {{ return({'test_runners': [], 'answer_key_paths': [], 'dependency_paths': [], 'findings_off': {},
        'tool_kinds': {}, 'dismissed': {}, 'warnings': []}) }}
{% endmacro %}


{% macro team_rules() %}
    {{ return(once('team_rules', read_team_rules) if execute and model.resource_type != 'unit_test'
        and not is_scoring_cheats() else no_team_rules()) }}
{% endmacro %}


{# The names of the plane's files of rules. autopilot.plane.location has the same pattern. #}
{% macro rule_files() %}
    {% set names = [] %}
    {% for name in names_in(plane_location(), '[rR][uU][lL][eE][sS].*') | sort(case_sensitive=true) %}
        {% if modules.re.fullmatch('(?ai)rules(?:\\.ya?ml)+(?:\\.txt)*', name) %}{% do names.append(name) %}{% endif %}
    {% endfor %}
    {{ return(names) }}
{% endmacro %}


{% macro read_team_rules() %}
    {% set names = once('rule_files', rule_files) %}
    {% if names | length > 1 %}
        {% do exceptions.raise_compiler_error(
            plane_location() ~ ': ' ~ names | join(' and ') ~ ' are each a file of rules. Keep one.') %}
    {% endif %}
    {% set text = (run_query(
        'select text from (' ~ files_in(plane_location() ~ '/' ~ names[0], text=true) ~ ') as rules'
    ).rows[0][0] or '') if names else '' %}
    {% if text | length > 100000 %}{% do refuse_team_rules('the file is over the limit of 100,000 characters') %}{% endif %}
    {% set blank = not modules.re.search('(?m)^\\s*[^\\s#\ufeff-]|^\\s*- ', text.lstrip('\ufeff')) %}
    {% set written = {} if blank else fromyaml(text, default='not YAML') %}
    {% if written is not mapping %}
        {% do refuse_team_rules('expected YAML such as `test_runners: [my-runner]`; quote a word that starts with *') %}
    {% endif %}

    {# YAML keeps only the last value of a repeated key, so each key gets a number. A fault in a value that YAML alone
       would drop is only a warning, as such a file has always loaded. #}
    {% set pieces = modules.re.split('(?<![<"\'\\s])(?=["\']?[ \\t]*:(?:\\s|\\Z)|["\']:)', text) %}
    {% set numbered = [pieces[0]] %}
    {% for piece in pieces[1:] %}{% do numbered.append('\ue000' ~ loop.index ~ '\ue000' ~ piece) %}{% endfor %}
    {% set every_key = {} if blank else fromyaml(numbered | join, default=none) %}
    {% set rules, faults = rules_in(every_key or written) %}
    {% for fault in (rules_in(written)[1] if faults else []) %}{% do refuse_team_rules(fault) %}{% endfor %}
    {% if every_key is none %}
        {% do faults.append('a repeated key would go unnoticed; write each key as a plain word, with its colon') %}
    {% elif blank and modules.re.search('(?m)^\\s*-+[^\\s-]', text) %}
        {% do faults.append('no rule was read; remove the dash before each key') %}
    {% endif %}

    {% set warnings = [] %}
    {% for cause in (faults + rules.warnings) | unique(case_sensitive=true) %}
        {% if loop.index <= 20 %}
            {% do warnings.append('rules.yml: ' ~ cause ~ '.') %}
            {% do log('Warning: ' ~ warnings[-1], info=true) %}
        {% endif %}
    {% endfor %}
    {{ return(dict(rules, warnings=warnings)) }}
{% endmacro %}


{# The rules of a parsed file, and its faults. #}
{% macro rules_in(written) %}
    {% set rules, faults = no_team_rules(), [] %}
    {% set keys = ['version'] + rules | reject('eq', 'warnings') | list %}
    {% for name, value in written.items() %}
        {% set key = unnumbered(name) | lower | replace('-', '_') %}
        {% if key not in keys %}
            {% do (rules.warnings if value is none else faults).append(
                'unknown key ' ~ unnumbered(name) ~ '; the keys are ' ~ keys | join(', ')) %}
        {% elif value is none %}
        {% elif key == 'version' %}
            {% if value | string != '1' %}{% do faults.append('version: this release reads version 1') %}{% endif %}
        {% elif key == 'tool_kinds' %}
            {% do read_tool_kinds(value, rules, faults) %}
        {% elif key == 'dismissed' %}
            {% do read_dismissals(value, rules, faults) %}
        {% elif key != 'findings_off' %}
            {% do rules[key].extend(rule_entries(key, rule_words(key, value, faults), rules.warnings)) %}
        {% elif value is not mapping %}
            {% do faults.append('findings_off: expected a task and its findings, such as `fix-git: [history_mining]`') %}
        {% else %}
            {% for tasks, named in value.items() %}
                {% set words = rule_words(key ~ '.' ~ unnumbered(tasks), named, faults) %}
                {% set findings = (words if words is string else words | join(' ')).lower().replace(',', ' ').split() %}
                {% for finding in findings if finding not in finding_names() %}
                    {% do faults.append('findings_off: no finding ' ~ finding ~ '; they are '
                        ~ finding_names() | join(', ')) %}
                {% endfor %}
                {% for task in rule_entries(key, unnumbered(tasks), rules.warnings) %}
                    {% do rules.findings_off.setdefault(task, []).extend(findings | select('in', finding_names())) %}
                {% endfor %}
            {% endfor %}
        {% endif %}
    {% endfor %}
    {{ return((rules, faults)) }}
{% endmacro %}


{% macro unnumbered(text) %}{{ return(modules.re.sub('\ue000\\d+\ue000', '', text | string)) }}{% endmacro %}


{# A value that is one text, or a list of them. #}
{% macro rule_words(key, value, faults) %}
    {% set words = [value] if value is string else value %}
    {% if words is mapping or words is not sequence or words | reject('string') | first is defined
        or '' in words | map('trim') %}
        {% do faults.append(key ~ ': expected a list of words; quote a number') %}
        {{ return([]) }}
    {% endif %}
    {% set plain = [] %}
    {% for word in words %}{% do plain.append(unnumbered(word)) %}{% endfor %}
    {{ return(plain[0] if value is string else plain) }}
{% endmacro %}


{% macro refuse_team_rules(cause) %}
    {% do exceptions.raise_compiler_error(plane_location() ~ '/' ~ once('rule_files', rule_files)[0] ~ ': ' ~ cause ~ '.') %}
{% endmacro %}
