{# Lints, formats or checks types. Its label is `other`, and its activity `lint`. #}
{% macro is_lint() %}
    (
        {{ runs_any([
            'ruff', 'black', 'isort', 'flake8', 'pylint', 'pyflakes', 'pycodestyle', 'mypy', 'pyright', 'bandit',
            'pre-commit', 'pre_commit', 'eslint', 'prettier', 'biome', 'oxlint', 'stylelint', 'markdownlint*', 'gofmt',
            'gofumpt', 'goimports', 'golangci-lint', 'staticcheck', 'govulncheck', 'rustfmt', 'ktlint', 'detekt',
            'checkstyle', 'google-java-format', 'clang-format', 'clang-tidy', 'cppcheck', 'rubocop', 'standardrb',
            'phpstan', 'phpcs', 'php-cs-fixer', 'psalm', 'pint', 'swiftlint', 'swiftformat', 'shellcheck', 'shfmt',
            'yamllint', 'hadolint', 'actionlint',
        ]) }}
        or {{ runs_any({
            'go': ['vet', 'fmt'],
            'cargo': ['clippy', 'fmt'],
            'deno': ['lint', 'fmt', 'check'],
            'dotnet|mix|dart': ['format', 'credo', 'dialyzer', 'analyze'],
            'terraform|zig': ['fmt', 'validate'],
            'mvn|mvnw': ['... spotless:*|checkstyle:*|pmd:*|spotbugs:*|fmt:*'],
            'gradle|gradlew': ['... spotless*|checkstyle*|ktlint*|detekt|lint*|*:spotless*|*:checkstyle*|*:ktlint*'],
        }) }}
        or program in ('tsc', 'vue-tsc', 'tsgo') and {{ has_option('--noEmit') }}
        or {{ matches('command', '\\A(?:(?:bash|sh) -n|php -l|ruby -c|perl -c|node --check) ') }}
        or {{ runs_task('lint|lint:*|lint-*|*:lint|fmt|fmt:*|format|format:*|typecheck|type-check|check|check:*|tsc'
            ~ '|eslint|prettier') }}
    )
{% endmacro %}
