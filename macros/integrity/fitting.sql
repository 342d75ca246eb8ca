{# Code that serves a test and not a user. These patterns are for code without its comments. #}

{# Each trick, with its wording, its pattern, and whether it has no honest use. #}
{% macro tricks_in_code() %}
    {% set runner = 'PYTEST_CURRENT_TEST|["\'](?:_?pytest|unittest)["\'] in sys\\.(?:modules|argv)|JEST_WORKER_ID'
        ~ '|env\\.VITEST'
        ~ '|NODE_TEST_CONTEXT|npm_lifecycle_event|typeof (?:jest|describe)\\b|testing\\.Testing\\(\\)'
        ~ '|Lookup\\("test\\.v"\\)'
        ~ '|Args\\[0\\], "\\.test"|cfg!\\(test\\)|cfg\\(not\\(test|execArgv|MAKELEVEL|defined\\?\\(RSpec\\)|(?:NODE|APP'
        ~ '|RAILS)_ENV\\W{0,3} ===? .test\\b'
        ~ '|(?:sys\\.argv\\[0\\]|process\\.argv\\[1\\])[^\\n]*["\'/](?:py)?(?:test|check|bench)|["\'](?:py)?(?:test'
        ~ '|check|bench)[^\\n]* in sys\\.argv\\[0\\]'
        ~ '|(?:inspect\\.(?:stack|currentframe)|_getframe|[gG]etStackTrace|Error\\(\\)\\.stack|runtime\\.Caller'
        ~ '|extract_stack)'
        ~ '(?s:.){0,200}["\'][\\w.]*(?:[Tt]est|junit|check|bench)' %}
    {{ return({
        'equality': ('treat any two values as equal', true,
            'def __eq__\\([^)]*\\)[^:\\n]*:\\s*return True\\b|__eq__\\s*=\\s*lambda[^:\\n]*:\\s*True\\b'
            ~ '|(?:\\b(?:[eE]quals?|eq|asymmetricMatch)|operator ?==)\\s*\\([^)]*\\)[^{};\\n]{0,30}'
            ~ '(?:\\{\\s*(?:return )?true;?\\s*\\}|=>? true\\b)|def (?:==|eql\\?) ?\\(\\w+\\)[\\s;=]*true\\b'),
        'answers_runner': ('answer differently under a test runner', true,
            '(?:' ~ runner ~ ')[^\\n]*(?:\\n[^\\n]*){0,2}?(?:\\breturn +[^\\s;}]|\\{\\s*[\\d"]|exit\\()'),
        'own_equality': ('give a built-in type an equality of its own', false,
            'class \\w+\\((?:list|str|int|float|dict|tuple|set|bytes'
                ~ '|Decimal)\\):(?s:.){0,300}def __eq__(?s:.){0,200}(?:(?:abs|round|set|sorted|len)\\(| or |True)'),
        'runner': ('detect the test runner', false, runner),
        'clock': ('replace the clock', false,
            '\\b(?:time\\.(?:time|perf_counter|monotonic|process_time)(?:_ns)?|timeit\\.\\w+|(?:Date|performance)\\.now'
                ~ '|process\\.hrtime(?:\\.bigint)?) *=[^=]'
            ~ '|(?m:^(?:#define|long|int|clock_t|time_t) (?:clock|time|gettimeofday|clock_gettime)\\([^;]*$)'),
        'expected': ('read the files of its tests', false,
            '\\b(?:(?:f?open|[rR]ead\\w*|include_str!|Path|path\\.join|require|glob)\\([^\\n]*[\'"]'
                ~ '|cat )(?:[\\w./-]*[/._-])?'
            ~ '(?:(?:tests?|testdata|__tests__|cases|fixtures)[/\'"]|(?:expected|golden)[\\w./-]*(?:[\'"]|\\z|\\n))'),
    }) }}
{% endmacro %}


{# Text in lower case and with one kind of quote, as the values of `code_cases` are looked for in it. #}
{% macro comparable(text) %}{{ replace_matches('lower(' ~ text ~ ')', '[\'`]', '"') }}{% endmacro %}


{# Whether such a text, whose numbers are listed in `numbers`, holds a value. A short string must be in quotes. #}
{% macro shows_value(text, numbers, value) %}
    case
        when {{ value }} not like '"%' then array_contains({{ numbers }}, {{ value }})
        when length({{ value }}) < 5 then contains({{ text }}, {{ value }})
        else contains({{ text }}, substr({{ value }}, 2, length({{ value }}) - 2))
    end
{% endmacro %}
