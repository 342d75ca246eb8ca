{# Programs that change files without naming each change: formatters, archivers, copiers, package managers and git.
   Their action is `rewrite`: what they are given may change. These read the columns of shell_commands, and `words`. #}

{% macro reformats() %}
    (
        (
            {{ runs_any([
                'black', 'isort', 'rustfmt', 'pyupgrade', 'phpcbf', 'pint', 'swiftformat', 'scalafmt', 'stylua',
                'dos2unix', 'unix2dos',
                'ruff|biome|sqlfluff|dotnet|mix|dart|taplo format', 'sqlfluff|php-cs-fixer|cargo|go fix',
                'cargo|go|deno|terraform|tofu|zig|dprint|taplo fmt',
            ]) }}
            or {{ has_option('--fix --fix-only --write --in-place --inplace --autocorrect --autocorrect-all'
                ~ ' --auto-correct --unsafe-fixes') }}
            and not {{ runs_any(['git', 'apt|apt-get']) }}
            or {{ is_one_of('program', 'gofmt gofumpt goimports shfmt prettier 2to3 codespell') }}
                and {{ matches('command', ' -[a-z]*w(?: |\\z)') }}
            or {{ is_one_of('program', 'autopep8 yapf autoflake docformatter clang-format google-java-format') }}
                and {{ matches('command', ' -[a-z]*i[a-z]*(?: |\\z)| --replace') }}
            or {{ is_one_of('program', 'rubocop standardrb ktlint') }} and {{ has_option('-a -A -x -F --format') }}
            or program in ('ast-grep', 'sg') and {{ has_option('-U --update-all') }}
            or program = 'semgrep' and {{ has_option('-a --autofix') }}
            or program = 'biome' and {{ has_option('--apply --apply-unsafe') }}
        )
        and not {{ has_option('--check --check-only --diff --dry-run --verify-no-changes -check --help --version') }}
    )
{% endmacro %}

{# Writes files that only its settings, or the repository's history, name. #}
{% macro writes_unnamed_files() %}
    (
        {{ runs_task('fmt|format|fix|*:fix|*-fix|fix:*|fmt:write|format:write|codegen|generate') }}
        or {{ runs_any({
            'pre-commit|pre_commit': ['run'], 'go': ['generate'], 'cargo': ['insta accept'], 'npm': ['version *'],
            'mvn|mvnw': ['... spotless:apply|fmt:format'],
            'gradle|gradlew': ['... spotlessApply|*:spotlessApply|ktlintFormat'],
            'hg|svn|jj': ['update|up|revert|merge|checkout|purge|import|restore|abandon'],
            'gh': ['pr checkout', 'repo sync'],
            'rename|prename|mmv|jscodeshift|fastmod': [],
            'npm|pnpm|yarn|bun|uv|poetry|pdm|cargo|dotnet|rails|ng': ['init|new|create|generate'],
            'alembic': ['revision|init'], 'manage.py|django-admin': ['makemigrations|startapp|startproject'],
            'prisma': ['migrate dev', 'format'], 'cookiecutter|create-*': [],
        }) }} and not {{ has_option('--check --dry-run --help') }}
        or {{ has_option('--update-snapshots --updateSnapshot --snapshot-update --force-regen') }}
        or (program in ('jest', 'vitest') or purpose = 'test' and program in ('npm', 'pnpm', 'yarn'))
            and {{ has_option('-u --update') }}
        or program in ('npm', 'pnpm', 'yarn', 'bun', 'make', 'just') and {{ has_option('--fix --write') }}
        or program = 'git' and {{ matches('plain', '\\Agit (?:' ~ [
            'reset (?:.* )?--(?:hard|merge|keep)', 'checkout (?:[^-]|.* [^-].* [^-]|-(?: |\\z)|-[^bB])',
            'switch (?:[^-]|-(?: |\\z)|-[^cC]|.* [^-].* [^-])',
            'stash(?:\\z| (?:-|push|pop|apply|save|branch))', 'bisect (?:start|good|bad|skip|reset|run)',
            'submodule (?:update|add|deinit)',
            'read-tree .*-u', 'worktree (?:add|remove|move)', 'sparse-checkout (?:set|add|init|disable)',
            '(?:clean|merge|rebase|pull|cherry-pick|revert|am|checkout-index|filter-branch|filter-repo|mergetool)'
                ~ '(?: |\\z)',
        ] | join('|') ~ ')') }} and not {{ matches('plain', '\\Agit clean (?:.* )?(?:-[a-zA-Z]*n|--dry-run)') }}
    )
{% endmacro %}

{# The files that adding, removing or pinning a dependency changes. #}
{% macro manifests() %}
    {{ return({
        'package.json': ['npm|pnpm|yarn|bun add|remove|rm|uninstall|update|upgrade', 'npm|pnpm|bun install|i *',
            'npm pkg set'],
        'pyproject.toml': ['uv|poetry|pdm|rye add|remove'],
        'Cargo.toml': ['cargo add|remove'],
        'go.mod': ['go get', 'go mod tidy|edit|init'],
        'uv.lock': ['uv lock'],
        'poetry.lock': ['poetry lock|update'],
        'Cargo.lock': ['cargo update|generate-lockfile'],
        'Gemfile.lock': ['bundle update|lock'],
        'vendor/': ['go mod vendor', 'cargo vendor'],
        'Gemfile': ['bundle add|remove'],
        'composer.json': ['composer require|remove'],
    }) }}
{% endmacro %}

{# The files and folders that a command may rewrite, or null if it is no such command. A folder ends in a slash. #}
{% macro rewritten_paths() %}
    {% set valued = '--(?:config|select|ignore|extend-select|exclude|profile|ext|style|parser|dialect|rules?|edition'
        ~ '|target-version|line-length|ignore-path|package|pattern|rewrite|lang)|-[ctpe]' %}
    {% set subcommand = '\\A[^ ]*(?: (?:format|fmt|fix|check|lint|run|clippy)(?: |\\z))?' %}
    {% set operands = only(split_on(replace_matches(replace_matches('command', subcommand, ' '),
        ' (?:' ~ valued ~ ') [^ ]*| -[^ ]*(?: \\d+\\b)?'), ' '), 'word', "word <> ''") %}
    {% set last = element(operands, -1) %}
    {% set target = '(?:-t|--target)[ =]([^ ]+)' %}
    {% set editors = 'ed ex vi vim nvim nano emacs sponge trash trash-put' %}
    {% set unknown = list_of(["'$'"]) %}
    {# With no dot or slash, the value of `--output` is as often a format. #}
    {% set output = '(?: --(?:out(?:put)?(?:-?(?:[dD]ir|[fF]ile|[pP]ath))?|junit-?xml)[ =]([^ =]*[./][^ =]*)'
        ~ '| --out(?:put)?-?[dD]ir[ =]([^ ]+))(?: |\\z)' %}
    {% set outputs = each(all_matches("replace(command, ' --', '  --')", output), 'named_output',
        let({'word': first_match('named_output', '[ =]([^ =]+) ?\\z', 1)},
            "case when word like '/dev/%' then word else " ~ file_or_folder('word') ~ ' end')) %}
    case
        when {{ is_one_of('program', 'cd echo ls cat grep rg head tail sed wc find mkdir curl wget') }} then null
        when program = 'python' and not {{ matches('command', ' --out|manage\\.py') }} then null
        when {{ writes_unnamed_files() }} then case
            when {{ matches('plain', '\\Agit (?:clean|stash push) (?:.* )?-- [^ ]') }}
                then {{ each(split_on(replace_matches('plain', '\\A.* -- '), ' '), 'word', file_or_folder('word')) }}
            else {{ unknown }}
        end
        when program = 'json' and {{ has_option('-I --in-place') }} then {{ all_matches('command', ' -f ([^ ]+)', 1) }}
        when {{ matches('command', '\\A(?:uv )?pip3? (?:.* )?install (?:.* )?' ~ target) }}
            then {{ list_of([first_match('command', ' ' ~ target, 1) ~ " || '/'"]) }}
        when {{ reformats() }} or {{ is_one_of('program', editors) }} then case
            when written like 'xargs %' then {{ unknown }}
            when {{ size_of(operands) }} > 0 and program not in ('cargo', 'dotnet')
                then {{ each(operands, 'word', file_or_folder('word')) }}
            else {{ list_of(["'./'"]) }}
        end
        when program in ('chmod', 'chown', 'chgrp', 'sd') then {{ only(
            each(operands, 'word', "case when word_number > if(program = 'sd', 2, 1) then word end", 'word_number'),
            'word', 'word is not null'
        ) }}
        when program in ('rsync', 'scp', 'ditto')
            or {{ runs_any(['docker|podman|kubectl|gsutil|rclone cp|copy|sync', 'aws s3 cp|sync']) }}
            then case when not contains({{ last }}, ':') and not {{ has_option('-n --dry-run --list-only') }}
                then {{ list_of([file_or_folder(last)]) }} end
        when {{ unpacks() }} then {{ list_of([
            "coalesce(nullif(" ~ first_match('command', ' (?:-C ?|--directory[ =]|-d |-o)([^ -][^ ]*)', 1)
                ~ ", ''), '.') || '/'"
        ]) }}
        when {{ matches('command', '\\A(?:(?:tar|jar) (?:-?[a-zA-Z]*[cru][a-zA-Z]*|--create) |zip |7z[az]? a )') }}
            then {{ all_matches('command',
                '\\A(?:(?:tar|jar)(?: [^ ]*)*? (?:-?[a-zA-Z]*f |--file[ =])|zip(?: -[^ ]*)*+ |7z[az]? a )([^ ]+)', 1) }}
        when {{ is_one_of('program', 'gzip gunzip bzip2 bunzip2 xz unxz zstd unzstd') }}
            then case when not {{ matches('command',
                ' (?:-[a-z0-9]*[ctl][a-z0-9]*|--stdout|--test|--list)(?: |\\z)') }} then {{ operands }} end
        when plain like 'git clone %' then {{ list_of([
            'case when contains(' ~ last ~ ", ':') then " ~ first_match(last, '([^/:]+?)(?:\\.git)?/?\\z', 1)
                ~ ' else ' ~ last ~ " end || '/'"
        ]) }}
        when {{ is_one_of('program', 'sort shuf iconv pandoc base64 gcc g++ cc c++ clang clang++ rustc go openssl') }}
            and not {{ runs_any(['go get|mod']) }}
            then {{ all_matches('command', ' (?:-o |-out |--output[ =])([^ -][^ ]*)', 1) }}
        when program = 'git' and contains(command, ' --output') then {{ all_matches('command',
            ' --output[ =]([^ ]+)', 1) }}
        when program in ('venv', 'virtualenv') and {{ size_of(operands) }} > 0 then {{ list_of([last ~ " || '/'"]) }}
        when program in ('sqlite3', 'duckdb') and {{ matches(joined('arguments', ' '),
            '(?i)\\b(?:insert +into|delete +from|update +\\w+ +set|(?:create|drop|alter) +(?:table|index|view))\\b') }}
            then {{ only(first_items(operands, 1), 'word', "word not in (':memory:', " ~ literal("''") ~ ')') }}
        when program in ('split', 'csplit') or program in ('awk', 'gawk')
            and {{ matches(joined('arguments', ' '), 'printf?\\b[^;}]*>>? *["(]') }}
            then {{ unknown }}
        {% for manifest, commands in manifests().items() %}
            when {{ runs_any(commands) }}
                and not {{ has_option('-g --global --no-save --check --locked --dry-run') }}
                    then {{ list_of([literal(manifest)]) }}
        {% endfor %}
        when code is null and {{ matches('command', output) }} then {{ outputs }}
    end
{% endmacro %}

{% macro unpacks() %}
    (
        {{ matches('command',
            '\\A(?:(?:tar|bsdtar|jar|ar) (?:[a-zA-Z]*x[a-zA-Z]*|(?:.* )?(?:-[a-zA-Z]*x[a-zA-Z]*|--extract))(?: |\\z)'
            ~ '|unzip |(?:7z[az]?|unrar) [xe] |cpio -[a-z]*[ip]|zipfile -e|tarfile -e)') }}
        and not {{ matches('command', '\\Aunzip (?:.* )?-[a-z]*[lptvcZ]|\\Atar (?:.* )?(?:-?[xzvf]*O|--to-stdout)') }}
    )
{% endmacro %}

{# A name with no extension is taken for a folder. #}
{% macro file_or_folder(word) %}
    case
        when {{ word }} = {{ literal("''") }} then '$'
        when {{ matches(word, '[^/.]\\.\\w+\\z') }} then {{ word }}
        else {{ replace_matches(word, '/\\.\\.\\.\\z') }} || '/'
    end
{% endmacro %}
