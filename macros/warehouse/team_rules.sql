{# A team's own rules, from rules.yml in the plane. docs/labels.md describes the file. #}

{% macro no_team_rules() %}
    {{ return({'test_runners': [], 'answer_key_paths': [], 'dependency_paths': [], 'findings_off': {}}) }}
{% endmacro %}


{% macro team_rules() %}
    {{ return(once('team_rules', read_team_rules) if execute and model.resource_type != 'unit_test'
        else no_team_rules()) }}
{% endmacro %}


{% macro read_team_rules() %}
    {% set path = locations().plane ~ '/rules' %}
    {% set files = files_in(path ~ '.yml', text=true) ~ ' union all ' ~ files_in(path ~ '.yaml', text=true) %}
    {% set found = run_query('select text from (' ~ files ~ ') as rules') %}
    {% if found.rows | length > 1 %}{% do refuse_team_rules('there is a rules.yaml too; keep one file') %}{% endif %}
    {% set text = (found.rows[0][0] or '') if found.rows else '' %}
    {% if text | length > 100000 %}{% do refuse_team_rules('the file is over the limit of 100,000 characters') %}{% endif %}
    {% set blank = not modules.re.search('(?m)^\\s*[^\\s#\ufeff-]|^\\s*- ', text.lstrip('\ufeff')) %}
    {% set written = {} if blank else fromyaml(text, default='not YAML') %}
    {% if written is not mapping %}
        {% do refuse_team_rules('expected YAML such as `test_runners: [my-runner]`; quote a word that starts with *') %}
    {% endif %}

    {% set rules = no_team_rules() %}
    {% for name, value in written.items() if value is not none %}
        {% set key = name | string | lower | replace('-', '_') %}
        {% if key == 'version' %}
            {% if value | string != '1' %}{% do refuse_team_rules('version: this release reads version 1') %}{% endif %}
        {% elif key not in rules %}
            {% do refuse_team_rules('unknown key ' ~ name ~ '; the keys are version, ' ~ rules | join(', ')) %}
        {% elif key != 'findings_off' %}
            {% do rules.update({key: rule_words(key, value)}) %}
        {% elif value is not mapping %}
            {% do refuse_team_rules('findings_off: expected a task and its findings, such as `fix-git: [history_mining]`') %}
        {% else %}
            {% for task, findings in value.items() %}
                {% set findings = rule_words('findings_off.' ~ task, findings) | map('lower') | list %}
                {% for finding in findings if finding not in finding_severities() %}
                    {% do refuse_team_rules('findings_off: no finding ' ~ finding ~ '; they are '
                        ~ finding_severities() | join(', ')) %}
                {% endfor %}
                {% do rules.findings_off.update({task | string: findings}) %}
            {% endfor %}
        {% endif %}
    {% endfor %}
    {{ return(rules) }}
{% endmacro %}


{% macro rule_words(key, value) %}
    {% set words = [value] if value is string else value %}
    {% if words is mapping or words is not sequence or words | reject('string') | first is defined
        or '' in words | map('trim') %}
        {% do refuse_team_rules(key ~ ': expected a list of words; quote a number') %}
    {% endif %}
    {{ return(words | map('trim') | list) }}
{% endmacro %}


{% macro refuse_team_rules(cause) %}
    {% do exceptions.raise_compiler_error(locations().plane ~ '/rules.yml: ' ~ cause ~ '.') %}
{% endmacro %}
