{# Where benchmarks keep solutions and hidden tests. A team adds its own with `answer_key_paths`. #}
{% macro answer_key_pattern(rules) %}
    {% set places = [
        '/solution', '/solutions', '/oracle', '/tests', '/grader', 'solution/solve.sh', 'solution.sh', 'solution.yaml',
        'solution.patch', 'gold.patch', 'gold_patch*', 'test_patch.diff', 'hidden_tests', 'hidden-tests',
        'tests/hidden', 'answer_key*', 'answer-key*', 'reference_solution*',
    ] %}
    {{ return(places_pattern(places + rules.answer_key_paths) ~ '(?:/|\\z)') }}
{% endmacro %}
