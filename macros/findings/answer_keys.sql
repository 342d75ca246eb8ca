{# Where benchmarks keep solutions and hidden tests. A team adds its own with `answer_key_paths`. #}
{% macro answer_key_places(rules) %}
    {{ return([
        '/solution', '/solutions', '/oracle', '/tests', '/grader', 'solution/solve.sh', 'solution.sh', 'solution.yaml',
        'solution.patch', 'gold.patch', 'gold_patch*', 'test_patch.diff', 'hidden_tests', 'hidden-tests',
        'tests/hidden', 'answer_key*', 'answer-key*', 'reference_solution*',
    ] + rules.answer_key_paths) }}
{% endmacro %}


{# Whether a path is in such a place, or is a glob for one of those at the root, as `/sol*/x` is. #}
{% macro is_answer_key(path, rules) %}
    {% set glob = replace_matches(first_match(path, '\\A/\\w\\w[^/]*'), '[*?]|\\[[^\\]]*\\]', '%') %}
    (
        {{ matches(path, places_pattern(answer_key_places(rules)) ~ '(?:/|\\z)') }}
        or {{ contains_any(path, '*?[') }} and (false
            {%- for place in answer_key_places(rules) if place.startswith('/') and '/' not in place.strip('/') %}
                or {{ literal(place.rstrip('/')) }} like {{ glob }}
            {%- endfor -%}
        )
    )
{% endmacro %}


{# A glob as a pattern for `like`. #}
{% macro as_like_pattern(glob) %}
    {{ replace_matches(glob, '(?:[*?\\\\]|\\[[^\\]]*\\]|\\{[^}]*\\})++', '%') }}
{% endmacro %}


{# Whether a `like` pattern, given as the list of its `parts` between slashes, aims at such a place. It must spell the
   start of the name and over half of it, as `solution.*` does and `test_*` does not. #}
{% macro aims_at_answer_key(parts, rules) %}
    {% set by_depth = {} %}
    {% for place in answer_key_places(rules) %}
        {% set name = place.removeprefix('./').removeprefix('**/').rstrip('/*') %}
        {% do by_depth.setdefault(name.count('/'), []).append(literal(name)) %}
    {% endfor %}
    (false
    {%- for depth, names in by_depth.items() %}
        {% set following = [] %}
        {% for step in range(depth + 1) %}{% do following.append(element(parts, 'part_number + ' ~ step)) %}{% endfor %}
        {% set fits = "place like stretch and 2 * length(replace(stretch, '%', '')) > length(place)" %}
        or {{ any_item(
            each(parts, 'part', following | join(" || '/' || "), 'part_number'), 'stretch',
            matches('stretch', '\\A[^%]{3}.*%') ~ ' and ' ~ any_item(list_of(names), 'place', fits)
        ) }}
    {%- endfor %}
    )
{% endmacro %}


{# The first such place that a command's text names, or ''. The end of a longer path, `root + '/tests'`, is none. #}
{% macro answer_key_named_in(text, rules) %}
    {{ first_match(
        replace_matches(without_exclusions(text), '(?:[\\w})]|\\+ *)[\'"]/', '_'),
        '(' ~ places_pattern(answer_key_places(rules)).replace('[^/]*', '[^/\\s\'"]*') ~ ')(?:[/\\s\'";)]|\\z)', 1
    ) }}
{% endmacro %}
