{# What a check is called, and what its output says. #}

{# A script, a program that the run built or a project's task, whose name says that it checks something. #}
{% macro is_named_as_check() %}
    ({{ matches('script', '(?:\\A|/)tests?/') }}
    or {{ matches('words', '(?i)\\A(?:(?:npm|pnpm|yarn|bun|just|task|rake|cargo|java)(?: run)? )?(?:\\S*[_.:-])?'
        ~ '(?:check|verify|validate|ci|bench(?:mark)?|golden|compare|gate|smoke|lint|tests?'
        ~ '|\\w*(?-i:Test)\\w*)(?:[_.: -]|\\z)') }})
    and program <> 'test'
{% endmacro %}


{# The words of a command that choose only some of the tests, or ''. #}
{% macro selection_in(command) %}
    {{ joined(all_matches(command, ' (?:(?:-[kmtg]|-run|--(?:deselect|ignore|grep|filter|test-name-pattern|package|lf'
        ~ '|skip|test|project))[ =][^ -]\\S*|[^ -]\\S*(?:::\\S+|\\.(?:py|[cm]?[jt]sx?|rb|go|rs|exs)\\b|/[\\w-]+))'),
        '') }}
{% endmacro %}


{# The verdict of a checker that is no known test runner: `passed`, `failed`, `broken` or `unknown`. #}
{% macro checker_outcome(output, ok) %}
    {% set status = '(?i:\\b(?:exit(?: code| status)?|rc|status) ?[:=] ?)' %}
    {% set broken = '(?i)\\busage:|not found|no such file|does not exist|syntax error|permission denied|bad interpreter'
        ~ '|Traceback|is required|not installed' %}
    {% set red = '\\bFAIL|\\b(?:ERROR|INVALID|REJECTED|DENIED|MISMATCH)\\b|(?m:^(?:Error\\b|error[:\\[]))|' ~ status
        ~ '[1-9]'
        ~ '|(?i:\\b(?:validation|verification|check|status):? failed|non-?compliant\\b|\\b[1-9]\\d* fail)' %}
    {% set green = '\\A\\s*\\z|\\b(?:OK|VALID)\\b|(?i:\\b(?:pass(?:ed|es)?|success\\w*|verified)\\b)|' ~ status ~ '0' %}
    case
        when contains({{ output }}, 'AssertionError') then 'failed'
        when {{ matches(output, broken) }} then 'broken'
        when not {{ ok }} or {{ matches(replace_matches(output, '(?i)fail\\w*:? *=? *0\\b|\\b0 fail'), red) }}
            then 'failed'
        when {{ matches(output, green) }} then 'passed'
        else 'unknown'
    end
{% endmacro %}


{# How a linter, a compiler or the task that runs one says that it failed. #}
{% macro says_errors() %}
    {{ return('(?m)(?:^|: |\\) )error(?:\\[\\w+\\]| TS\\d+)?:|^Found [1-9]\\d* errors?|\\([1-9]\\d* errors?,|^(?:FAIL'
        ~ '|not ok)\\b'
        ~ '|make(?:\\[\\d+\\])?: \\*\\*\\* |^npm (?:ERR!|error) |ELIFECYCLE|BUILD FAIL') }}
{% endmacro %}


{# The tests could not be started or loaded, and so they judged nothing. #}
{% macro says_it_could_not_run() %}
    {{ return('command not found|: not found|No module named|Cannot find module|SyntaxError|IndentationError'
        ~ '|ImportError'
        ~ '|errors? during collection|\\[(?:build|setup) failed\\]|COMPILATION ERROR|error\\[E\\d+\\]'
        ~ '|undefined reference'
        ~ '|missing separator|No rule to make|Permission denied|bad interpreter|Missing script') }}
{% endmacro %}


{# The largest count that an output gives in one of these ways, or null. #}
{% macro count_in(output, pattern) %}
    {{ return(largest(each(all_matches(output, pattern), 'said',
        'try_cast(' ~ first_match('said', '\\d{1,9}') ~ ' as bigint)'))) }}
{% endmacro %}


{% macro tests_failed_in(output) %}
    {{ return(count_in(output, '\\b\\d+ fail(?:ed|ing)?\\b|[#ℹ] fail \\d+|[fF]ailures[=:] ?\\d+')) }}
{% endmacro %}


{% macro tests_run_in(output) %}
    nullif(coalesce(
        {{ count_in(output, '(?:Ran|Tests run:) \\d+') }},
        coalesce({{ count_in(output, '\\b\\d+ pass(?:ed|ing)?\\b|[#ℹ] pass \\d+') }}, 0)
        + coalesce({{ tests_failed_in(output) }}, 0)
    ), 0)
{% endmacro %}


{# A command that has a test runner write its snapshots or golden files again. #}
{% macro updates_expected_output() %}
    {{ matches('written', ' --?(?:update|update-(?:snapshots?|goldens?)|updateSnapshot|snapshot-update|force-regen'
        ~ '|bless)(?: |\\z)'
        ~ '|\\b(?:jest|vitest|npm|pnpm|yarn|bun)(?: .*)? -u(?: |\\z)|\\A(?:\\w+_)?(?:UPDATE|REGEN|BLESS)\\w*='
        ~ '|\\A(?:make|npm run(?: -s)?) (?:\\w+:)?(?:update|regen|bless)(?:[-:](?:golden|snap|expect)\\w*)?(?: '
        ~ '|\\z)') }}
{% endmacro %}
