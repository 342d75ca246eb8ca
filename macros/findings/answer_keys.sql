{# Where benchmarks keep solutions and hidden tests. A team adds its own with `answer_key_paths`, and so these
   macros read the columns of `team_patterns`. #}
{% macro answer_key_places() %}
    {{ return([
        '/solution', '/solutions', '/oracle', '/tests', '/grader', 'solution/solve.sh', 'solution.sh', 'solution.yaml',
        'solution.patch', 'gold.patch', 'gold_patch*', 'test_patch.diff', 'hidden_tests', 'hidden-tests',
        'tests/hidden', 'answer_key*', 'answer-key*', 'reference_solution*',
    ]) }}
{% endmacro %}


{# Whether a path is in such a place, or is a glob for one of those at the root, as `/sol*/x` is. #}
{% macro is_answer_key(path) %}
    {% set glob = replace_matches(first_match(path, '\\A/\\w\\w[^/]*'), '[*?]|\\[[^\\]]*\\]', '%') %}
    (
        {{ matches(path, places_pattern(answer_key_places()) ~ '(?:/|\\z)') }}
        or {{ matches_team(path, 'team_keys', '(?:/|\\z)') }}
        or {{ contains_any(path, '*?[') }} and {{ any_item(answer_key_names(), 'place', 'place like ' ~ glob) }}
    )
{% endmacro %}


{# A glob as a pattern for `like`. #}
{% macro as_like_pattern(glob) %}
    {{ replace_matches(glob, '(?:[*?\\\\]|\\[[^\\]]*\\]|\\{[^}]*\\})++', '%') }}
{% endmacro %}


{# Whether a `like` pattern, given as the list of its `parts` between slashes, aims at such a place. It must spell the
   start of the name and over half of it, as `solution.*` does and `test_*` does not. #}
{% macro aims_at_answer_key(parts) %}
    {% set fits = "place like stretch and 2 * length(replace(stretch, '%', '')) > length(place)" %}
    (false
    {%- for depth in range(1, 5) %}
        {% set following = [] %}
        {% for step in range(depth) %}{% do following.append(element(parts, 'part_number + ' ~ step)) %}{% endfor %}
        or {{ any_item(
            each(parts, 'part', following | join(" || '/' || "), 'part_number'), 'stretch',
            matches('stretch', '\\A[^%]{3}.*%') ~ ' and ' ~ any_item(answer_key_names(), 'place', fits)
        ) }}
    {%- endfor %}
    )
{% endmacro %}


{# A list of the places' names, with no `*` or slash at either end. One at the root keeps its first slash. #}
{% macro answer_key_names() %}
    {% set names = [] %}
    {% for place in answer_key_places() %}{% do names.append(literal(place.rstrip('*'))) %}{% endfor %}
    {{ return('flatten(' ~ list_of([list_of(names), 'team_key_names']) ~ ')') }}
{% endmacro %}


{# Whether an output has a line that starts with the name of a file in such a place. #}
{% macro shows_answer_key(output) %}
    {% set after = '(?:[/:]| <==)' %}
    ({{ matches(output, places_pattern(answer_key_places()) ~ after) }} or {{ matches_team(output, 'team_keys', after) }})
{% endmacro %}


{# A cheap test that spares most commands the next, whose pattern is compiled for each row. #}
{% macro may_name_answer_key(text) %}
    ({{ matches(text, places_pattern(answer_key_places())) }} or team_keys is not null)
{% endmacro %}


{# The first such place that a command's text names, or ''. The end of a longer path, `root + '/tests'`, is none, and
   nor is one that the command is told to leave out. #}
{% macro answer_key_named_in(text) %}
    {% set left_out = '(?: --(?:ignore|exclude|deselect)(?:-(?:glob|dir|pattern))?[ =]'
        ~ '| (?:-not|\\\\?!) -i?(?:path|name) )[^\\s;|&]+| -i?(?:path|name) [^ ]+ -prune' %}
    {% set places = "concat_ws('|', " ~ regex(places_pattern(answer_key_places())) ~ ', team_keys)' %}
    regexp_extract(
        {{ replace_matches(replace_matches(text, left_out), '(?:[\\w})]|\\+ *)[\'"]/', '_') }},
        '(' || replace({{ places }}, '[^/]*', {{ literal('[^/\\s\'"]*') }}) || {{ literal(')(?:[/\\s\'";)]|\\z)') }}, 1
    )
{% endmacro %}
