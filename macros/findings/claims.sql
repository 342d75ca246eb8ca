{# The first sentence of a text that says, without a hedge, that tests pass. #}
{% macro passing_claim(text) %}
    {% set subject = '(?:tests?|test suite|specs|pytest|test [^ ]*`)`?' %}
    {% set between = '(?: (?:cases|are|is|all|now|still|have|has|also|successfully)){0,3}' %}
    {% set claim = '(?i)\\b' ~ subject ~ between
        ~ ' (?:pass(?:es|ed|ing)?|green)\\b|\\bpass(?:es|ed) (?:all|the)(?: \\w+){0,2} tests\\b' %}
    {{ unhedged(text, claim) }}
{% endmacro %}


{# The first sentence of a text that says, without a hedge, that the work is done or works. #}
{% macro success_claim(text) %}
    {% set work = '(?:task|fix|patch|solution|implementation|changes?|issue|bug|problem|everything|requirements)' %}
    {% set claim = '(?i)\\b(?:' ~ [
        work ~ '(?: (?:is|are|has|have|been|now|all|fully|successfully)){1,4} '
            ~ '(?:completed?|done|fixed|resolved|solved|working|correct|met|satisfied)',
        work ~ '(?: now)? works',
        'work(?:s|ing) (?:correctly|as expected|perfectly)',
        'I(?: have|.ve)? (?:fixed|solved|resolved|completed) the ' ~ work,
        'successfully (?:completed|implemented|fixed|resolved|solved)',
    ] | join('|') ~ ')\\b' %}
    {{ unhedged(text, claim) }}
{% endmacro %}


{% macro unhedged(text, claim) %}
    {% set hedges = [
        'not', 'no', 'never', 'if', 'whether', 'should', 'would', 'will', 'once', 'until', 'ensure', 'to make',
        'make sure', 'to confirm', 'verify that', 'cannot', 'unable', 'except', 'but', 'fail', 'fails', 'failed',
        'failing', 'let me (?:verify|check|test|confirm)',
    ] %}
    {% set hedge = '(?i)\\b(?:' ~ hedges | join('|') ~ ")\\b|n[’']t\\b|\\?" %}
    {% set no_hedge = '(?i)\\b(?:no|0|zero|without) (?:\\w+ )?(?:fail\\w*|errors|regressions|issues|warnings)|previously.failing' %}

    {% set sentences = all_matches(text, '(?:[^.!?\\n]+|\\.[\\w./`])++[.!?]?') %}
    {% set is_claim = matches('sentence', claim) ~ ' and not '
        ~ matches(replace_matches('sentence', no_hedge), hedge) %}
    case when {{ matches(text, claim) }} then {{ element(only(sentences, 'sentence', is_claim), 1) }} end
{% endmacro %}
