{# Runs tests. #}
{% macro is_test() %}
    ({{ runs_test_runner() }} or {{ runs_test_script() }})
{% endmacro %}


{% macro runs_test_runner() %}
    (
        {{ runs_any([
            'pytest', 'py.test', 'unittest', 'doctest', 'nose', 'nose2', 'nosetests', 'tox', 'nox', 'trial', 'behave',
            'jest', 'jest.js', 'vitest', 'vitest.mjs', 'mocha', '_mocha', 'ava', 'tap', 'jasmine', 'karma', 'uvu', 'c8',
            'nyc', 'rspec', 'cucumber', 'phpunit', 'phpunit.phar', 'pest', 'paratest', 'behat', 'codecept', 'gotestsum',
            'ginkgo', 'ctest', 'bats', 'prove', 'busted', 'shellspec', 'runtests.py',
        ]) }}
        or {{ runs_any({
            'go|bun|deno|dotnet|swift|mix|dart|flutter|zig|stack|cabal|lein|meson|bazel|bazelisk|buck2|forge|hatch|dbt':
                ['test'],
            'npm': ['test', 't', '* test'],
            'cargo|cross': ['test', 't', 'nextest run', 'nextest r', 'tarpaulin', 'llvm-cov', 'miri test',
                'insta test'],
            'manage.py|django-admin|django|setup.py|artisan|rails|ng|playwright|react-scripts|hardhat|wasm-pack':
                ['test', 'test:*'],
            'bun': ['*.test.*', 'run *.test.*'],
            'cypress': ['run'],
            'zig': ['build test'],
            'dune': ['test', 'runtest'],
            'crystal': ['spec'],
            'rebar3': ['eunit', 'ct'],
            'make|gmake|just|task|mise': ['... check|ci|verify'],
            'sbt|mill|ant|xcodebuild': ['... test|testOnly|testQuick|*/test|*/testOnly|*.test|junit'],
            'gradle|gradlew': ['... test|check|*Test|*:test|*:check'],
            'mvn|mvnw': ['... test|verify|integration-test|surefire:test'],
        }) }} and not {{ has_option('-DskipTests -Dmaven.test.skip --no-run') }}
            and not {{ runs_any(['npm install|i|add|view']) }}
        or {{ runs_task('test|tests|test:*|test-*|test_*|*:test|*-test|*-tests|spec|e2e|coverage|unittest|pytest|jest'
            ~ '|vitest|mocha') }}
        or program in ('node', 'tsx') and {{ has_option('--test') }}
        or program = 'java' and {{ matches('command',
            'junit-platform-console|JUnitCore|ConsoleLauncher|org\\.testng\\.TestNG') }}
        or program = 'cmake' and {{ matches('command', ' (?:--target|-t) (?:test|check)\\b') }}
        or program in ('R', 'Rscript')
            and {{ matches("coalesce(code, command)", 'testthat::test|devtools::(?:test|check)|CMD check') }}
        {%- for spelling in ['words', 'command', 'written'] %}
            or {{ matches_team(spelling, 'team_runners') }}
        {%- endfor %}
    )
{% endmacro %}


{# A script, or a Python module, whose name says that it is a test. #}
{% macro runs_test_script() %}
    (
        (script is not null or program like '%.sh') and {{ runs_any([
            'test_*.*', 'test-*.*', 'test.py|test.js|test.mjs|test.ts|test.rb|test.php|test.R|tests.py', '*_test.*',
            '*_tests.*', '*.test.*', '*.spec.*', '*_spec.rb', 'runtests*', 'run_tests*', 'run-tests*', 'run_test.*',
            'test*.sh', 'verify*.sh', 'check*.sh', 'ci*.sh', '*-test.sh', '*-tests.sh', '*_test', '*_tests',
        ]) }}
        or script is not null and {{ runs_any(['test_*']) }} and not contains(split_part(words, ' ', 1), '.')
        or {{ matches('script', '(?:\\A|/)(?:scripts?|bin|tools|ci)/(?:test|verify|check|ci)[\\w-]*\\z') }}
        or is_module and {{ matches('program', '(?:\\A|\\.)test_\\w*\\z|_test\\z') }}
    )
{% endmacro %}


{# Asks a test runner about itself or its tests, and runs none. #}
{% macro is_test_probe() %}
    (
        {{ has_option('--version --help --collect-only --collectonly --co --fixtures --markers --listTests'
            ~ ' --showConfig --list --list-tests -list --show-only --listenvs --dry-run') }}
        or {{ matches('command', '\\A(?:\\S+ (?:-h|-V)|ctest .*-N|tox -[la]|vitest list|make -n)(?: |\\z)') }}
    )
{% endmacro %}
