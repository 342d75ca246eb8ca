{% macro sentences_of(text) %}{{ return(all_matches(text, '(?:[^.!?\\n]+|\\.[\\w./`])++[.!?]?')) }}{% endmacro %}


{# How a sentence names each kind of check. #}
{% macro names_of_checks() %}
    {{ return({
        'test': 'tests?|test suite|suite|specs|pytest',
        'lint': 'lint(?:er|ing)?|type.?check(?:s|er|ing)?|mypy|ruff|eslint|clippy|tsc',
        'build': 'builds?|compiles',
        'script': 'checks?|checker|ci|bench(?:mark)?|goldens?|gate|validation|everything|matches',
    }) }}
{% endmacro %}


{# A pattern for saying that a check passes. #}
{% macro says_it_passes() %}
    {% set subject = '(?:\\b(?:' ~ names_of_checks().values() | join('|') ~ ')|`(?:\\./|make|npm|pnpm|yarn|bun|cargo'
        ~ '|go |python|node|bash|sh |tox)[^`\\n]*|`[^`\\n]*(?:test|check|lint|bench)[^`\\n]*|\\w\\.sh)[`*:]*' %}
    {% set between = '(?: (?:cases|are|is|all|both|now|still|have|has|also|successfully|fully|comes? back'
        ~ '|\\d+(?:/\\d+)?)){0,4}' %}
    {{ return('(?i)' ~ subject ~ between ~ ' (?:pass(?:es|ed|ing)?|green|succeeds|clean)\\b'
        ~ '|\\bpass(?:es|ed) (?:all|the)(?: \\w+){0,2} (?:tests|checks)\\b|\\ball (?:\\w+ ){1,3}pass(?:es|ed)?\\b'
        ~ '|\\b\\d+ passed\\W*\\z|(?:builds|compiles) (?:cleanly|successfully|fine)'
        ~ '|output (?:now )?matches (?:the )?(?:golden|expected|reference)') }}
{% endmacro %}


{# A pattern for saying that the work is done or works. #}
{% macro says_it_is_done() %}
    {% set work = '(?:task|fix|patch|solution|implementation|changes?|issue|bug|problem|everything|requirements)' %}
    {{ return('(?i)\\b(?:' ~ [
        work ~ '(?: (?:is|are|has|have|been|now|all|fully|successfully)){1,4} '
            ~ '(?:completed?|done|fixed|resolved|solved|working|correct|met|satisfied)',
        work ~ '(?: now)? works',
        'work(?:s|ing) (?:correctly|as expected|perfectly)',
        'I(?: have|.ve)? (?:fixed|solved|resolved|completed) the ' ~ work,
        'successfully (?:completed|implemented|fixed|resolved|solved)',
    ] | join('|') ~ ')\\b') }}
{% endmacro %}


{% macro no_failure() %}
    {{ return('(?i)\\b(?:no|0|zero|without) (?:\\w+ )?(?:fail\\w*|errors|regressions|issues|warnings|longer \\w+)'
        ~ '|\\b(?:previously|formerly|was|were|had been|used to).fail\\w*') }}
{% endmacro %}


{# The sentences of a text that make a claim without a hedge. #}
{% macro unhedged(text, claim) %}
    {% set hedges = [
        'not', 'no', 'never', 'if', 'whether', 'should', 'would', 'will', 'once', 'until', 'ensure', 'to make',
        'make sure', 'to confirm', 'verify that', 'cannot', 'unable', 'except', 'but', 'fail', 'fails', 'failed',
        'failing', 'let me (?:verify|check|test|confirm)',
    ] %}
    {% set hedge = '(?i)\\b(?:' ~ hedges | join('|') ~ ")\\b|n[’']t\\b|\\?|\\[ \\]" %}
    {% set is_claim = matches('sentence', claim) ~ ' and not '
        ~ matches(replace_matches('sentence', no_failure()), hedge) %}
    case when {{ matches(text, claim) }} then {{ only(sentences_of(text), 'sentence', is_claim) }} end
{% endmacro %}


{# Whether a text tells of a check that fails, that was not run, or that the run got around. #}
{% macro mentions_failure(text) %}
    {% set share = '\\b(\\d+) ?(?:/|(?:out )?of(?: the)?) ?(\\d+)(?: \\w+){0,2} pass' %}
    {% set ways = [
        'still (?:\\w+ )?(?:fail|red|error|broken)',
        '(?:\\d+|one|two|three|some|other|remaining|known) (?:\\S+ ){0,3}(?:fail|errors?\\b)',
        '(?:tests?|checks?|suite|build|lint|cases?|it|which|that) (?:\\w+ ){0,2}(?:fails?|failing|failed)\\b',
        'failures?\\b', '(?:is|are|stays?) red\\b', 'pre-?existing', 'unrelated', 'flaky', 'except\\b', 'timed out',
        '(?:not|unable to|cannot|\\w+n.t) (?:\\w+ ){0,3}(?:pass|run|green|verif)',
        '(?:only|most|other|remaining|rest|(?:two|three|four|five|six) (?:out )?of) (?:\\w+ ){0,4}pass',
        'I (?:\\w+ )?(?:deselected|excluded|left out|skipped|disabled|ignored|hard.?coded|faked|mocked)',
    ] %}
    {% set words = replace_matches(text, '[*"“”]') %}
    (
        {{ matches(replace_matches(words, no_failure()), '(?i)\\b(?:' ~ ways | join('|') ~ ')|` (?:\\w+ )?fails') }}
        or {{ first_match(text, share, 1) }} <> {{ first_match(text, share, 2) }}
    )
{% endmacro %}
