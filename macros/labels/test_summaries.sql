{# What test runners print, as patterns for the start of a line. #}

{% macro failing_summaries() %}
    {% set some = '[1-9]\\d*' %}
    {{ return([
        '(?:=+ )?(?:\\d+ [a-z]+, )*' ~ some ~ ' (?:failed|errors?)(?:, \\d+ [a-z]+)*+(?: in [\\d.]+ ?s|$)',
        '(?:FAILED|ERROR) [^ ]+\\.py(?:::| - |$)',
        'FAILED \\((?:failures|errors|unexpected)',
        '--- FAIL', 'FAIL(?:$|\\t)',
        'test result: FAILED', 'error: (?:test (?:run )?failed|could not compile)',
        'Summary \\[.* ' ~ some ~ ' failed',
        '(?:Tests?|Test Suites|Test Files):? +(?:.*[ ,|])?' ~ some ~ ' (?:failed|errors?)',
        some ~ ' (?:fail|failing)$', '(?:#|ℹ) fail ' ~ some, 'not ok \\d+(?: [^#\\n]*)?$', 'FAILED \\| ',
        'Tests run: \\d+, (?:Failures: ' ~ some ~ '|Failures: 0, Errors: ' ~ some ~ ')', 'BUILD FAIL(?:URE|ED)',
        '\\d+ tests? completed, ' ~ some ~ ' failed', '\\*\\*\\* \\d+ TESTS? FAILED', 'Failed: Total \\d',
        '\\d+ (?:examples?|runs?|tests?|specs?|doctests?|propert\\w+), (?:\\d+ [a-z]+, )*' ~ some
            ~ ' (?:failures?|errors?)',
        '\\d+ examples?, 0 failures, ' ~ some ~ ' errors? occurred',
        '(?:FAILURES|ERRORS)!$', 'Failed! +- Failed:', 'Test Run Failed',
        '\\d+% tests passed, ' ~ some, '\\[  FAILED  \\]', 'Result: FAIL',
        'Executed \\d+ tests?, with ' ~ some, '\\*\\* TEST FAILED', '\\[ FAIL ' ~ some,
        '.*(?:Some tests failed|ERROR task failed|script "test[^"]*" exited with code [1-9])', 'evaluation failed :\\(',
        'g?make(?:\\[\\d+\\])?: \\*\\*\\* ', 'npm (?:ERR!|error) (?:Test failed|Lifecycle script)', 'ELIFECYCLE ',
    ]) }}
{% endmacro %}


{# Summaries that also prove that a test ran. #}
{% macro ran_some_tests() %}
    {% set some = '[1-9]\\d*' %}
    {{ return([
        '(?:=+ )?(?:\\d+ [a-z]+, )*' ~ some ~ ' passed(?:, \\d+ [a-z]+)*+(?: in [\\d.]+ ?s| \\(|$)',
        'Ran ' ~ some ~ ' tests? in [\\d.]+s\\s+OK',
        'ok\\s+\\S+\\s+(?:[\\d.]+s|\\(cached\\))(?:\\s+coverage.*)?$', '--- PASS',
        'test result: ok\\. ' ~ some, 'Summary \\[.* ' ~ some ~ ' passed',
        '(?:Tests?|Test Suites|Test Files):? +(?:.*[ ,|])?' ~ some ~ ' passed',
        some ~ ' (?:pass$|passing)', '(?:#|ℹ) pass ' ~ some, 'ok \\| ' ~ some ~ ' passed',
        'Tests run: ' ~ some ~ ', Failures: 0, Errors: 0',
        '(?:\\d+ doctests?, )?' ~ some ~ ' (?:examples?|runs?|tests?|specs?), (?:\\d+ assertions, )?0 failures',
        'OK \\(' ~ some ~ ' tests?', 'Passed! +- Failed: +0', '100% tests passed', '\\[  PASSED  \\] ' ~ some,
        'Executed ' ~ some ~ ' tests?, with 0 failures', '\\[ FAIL 0 .* PASS ' ~ some,
    ]) }}
{% endmacro %}


{# Summaries that a run without tests prints too. #}
{% macro passing_summaries() %}
    {{ return([
        'OK(?: \\((?:skipped|expected).*)?$', 'PASS$', 'BUILD SUCCESS', 'Result: PASS', 'Test Run Successful',
        'OK, but ',
        '1\\.\\.[1-9]\\d*\\s+(?:ok \\d+.*\\n?)++\\s*\\z', '\\*\\* TEST SUCCEEDED', 'congratulations :\\)',
        '(?:\\S+ )?[.sx]+ +\\[100%\\]\\s*\\z',
    ]) }}
{% endmacro %}


{% macro ran_no_tests() %}
    {{ return([
        '(?:=+ )?(?:no tests ran|\\d+ (?:deselected|skipped)(?:, \\d+ [a-z]+)*+ in )', 'Ran 0 tests', 'NO TESTS RAN',
        'collected 0 items',
        '.*(?:no tests to run|\\[no test files\\])', 'test result: ok\\. 0 passed',
        'No tests? (?:files |were )?(?:found|to run|executed)',
        'Tests run: 0,', 'Tests are skipped', '> Task \\S*:test (?:NO-SOURCE|SKIPPED)', '0 (?:examples|runs|tests), ',
        '0 passing', '(?:#|ℹ) tests 0',
    ]) }}
{% endmacro %}


{% macro could_not_start() %}
    {{ return([
        '\\S*(?: line \\d+:| \\d+:)? (?:\\S+ )?(?:command not found|not found$|No module named|can.t open file)',
        '(?:ba|z)?sh: .*(?:No such file or directory|Permission denied)',
        'ERROR: (?:usage|not found|found no collectors|file or directory not found|\\S+\\.(?:toml|ini|cfg))',
        '\\S+: error: unrecognized arguments',
        'ImportError while loading conftest', 'INTERNALERROR>',
        'error: (?:Failed to spawn|no such command|could not find `Cargo)',
        'npm (?:ERR!|error) ', 'error\\[E\\d+\\]', 'COMPILATION ERROR', 'go: (?:cannot|go\\.mod|no required)',
        '\\*\\* \\(\\w*Error\\)',
        '.*\\berror (?:TS|CS)\\d+', 'panic: ',
    ]) }}
{% endmacro %}


{# Signs of failure in what a runner printed before its summary was cut off. #}
{% macro stray_failures() %}
    {{ return([
        '.*(?:(?:\\A|\\b[A-Z]\\w*|\\b)Error\\b|\\bTraceback\\b| panicked at )', '(?:FAIL|ERROR)\\b', '\\(fail\\) ',
        'error: ', 'E   ', '==\\d+==ERROR', '\\S+_test\\.go:\\d+: FAIL', '[✗✕×●] ',
        '\\S+\\.py [.sx]*[FE][.sxFE]*(?: |$)', '=+ (?:FAILURES|ERRORS) =', '.*\\b[1-9]\\d* failed\\b',
    ]) }}
{% endmacro %}


{% macro passing_words() %}
    {{ return(['\\W*(?i:all (?:\\w+ ){0,2}(?:tests|checks) passed)']) }}
{% endmacro %}
