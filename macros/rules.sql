{# How the built-in rules take in a team's own, which are the rows of `team_rules`. #}

{# A query of one row, to join to whatever a rule is held against. A pattern is null if the team has no such rule.
   A model is recomputed when a rule that it names changes, so it asks only for the `columns` that it needs. #}
{% macro team_patterns(rules, columns) %}
    {% set name = replace_matches('entry', '(?:\\A\\./|\\A\\*\\*/|[/*]+\\z)') %}
    select
        {% for column, keys in {
            'team_runners': 'test_runners',
            'team_keys': 'answer_key_paths',
            'team_third_parties': 'answer_key_paths dependency_paths',
        }.items() if column in columns %}
            nullif({{ joined(sorted_list('case when ' ~ is_one_of('rule', keys) ~ ' then pattern end'), '|') }}, '')
                as {{ column }}{{ ',' if not loop.last }}
        {% endfor %}
        {% if 'team_keys' in columns %}
            , coalesce(
                {{ sorted_list("case when rule = 'answer_key_paths' then " ~ name ~ ' end') }}, {{ no_words() }}
            ) as team_key_names
        {% endif %}
    from {{ rules }}
{% endmacro %}


{# Whether a text matches one of those patterns, with `after` following it. #}
{% macro matches_team(text, column, after='', before='') %}
    {% set pattern = literal(before ~ '(?:') ~ ' || ' ~ column ~ ' || ' ~ literal(')' ~ after) %}
    {{ return('(' ~ column ~ ' is not null and ' ~ adapter.dispatch('matches', 'autopilot')(text, pattern) ~ ')') }}
{% endmacro %}


{# `team_rules` with no rows. The gold sets measure the built-in rules alone. #}
{% macro no_team_rules() %}
    {{ no_rows({
        'position': 'bigint', 'rule': 'varchar', 'entry': 'varchar', 'pattern': 'varchar', 'value': 'varchar',
        'run_source': 'varchar', 'reason': 'varchar',
    }) }}
{% endmacro %}


{# A query of the plane's files that may be `rules.yml`, however an editor has named it. #}
{% macro rule_files() %}
    {% set pattern = '[rR][uU][lL][eE][sS].*' %}
    {{ no_rows({'filename': 'varchar', 'content': 'binary'}) }}
    {% if is_for_replay() %}
        union all
        select filename, content from read_blob(getvariable('plane_glob') || '/{{ pattern }}')
    {% elif is_building() %}
        {% for name in names_in(plane_location(), pattern) %}
            union all
            select filename, content from ({{ files_in(plane_location() ~ '/' ~ name, content=true) }}) as rules
        {% endfor %}
    {% endif %}
{% endmacro %}
