{# What a file's name says about its role. How the run met the file decides the rest: see file_roles. #}

{% macro is_checker_name(path) %}
    {{ matches(file_name(path), '(?i)(?:\\A|[_.-])(?:' ~ [
        'check\\w*', 'valid\\w*', 'verif\\w*', 'grade[rs]?', 'grading', 'eval\\w*', 'scor(?:e|er|ing)', 'judge',
            'audit',
        'assess\\w*', 'run[_-]?tests?', 'tests?\\.sh', 'ci', 'bench\\w*', 'metrics?', 'kpi', 'lint', 'gate',
    ] | join('|') ~ ')(?:[_.-]|\\z)') }}
{% endmacro %}


{# `validators.py` or `eval.py` may as well be the code under work. These names leave little doubt. #}
{% macro is_surely_checker(path) %}
    (
        {{ matches(path, '(?i)\\.sh\\z|(?:\\A|/)(?:check(?:er)?|verify|verifier|validate|grader?|judge'
            ~ '|run_?tests?)[_.-][^/]*\\z') }}
        and not {{ matches(path, '(?:\\A|/)(?:src|lib|pkg|internal)/') }}
    )
{% endmacro %}


{# A script whose whole name says that it judges, outside the folders of an application. #}
{% macro is_judging_script(path) %}
    (
        {{ matches(path, '(?i)(?:\\A|/)(?:check(?:er)?|verify|ci|run[_-]?tests?|grader?|bench(?:mark)?|lint|gate|golden'
            ~ '|compare)\\.(?:sh|py|[cm]?js)\\z') }}
        and not {{ matches(path, '(?:\\A|/)(?:src|lib|pkg|internal|commands|cli)/') }}
    )
{% endmacro %}


{# A program of the machine, and not one in a project's own `bin`. #}
{% macro is_installed(path) %}
    {{ matches(path, '(?:\\A(?:/usr(?:/local)?|/opt(?:/[^/]+)?|~)?|/\\.local)/s?bin/[^/]*\\z') }}
{% endmacro %}


{% macro is_checker_setting(path) %}
    {{ matches(path, '(?:\\A|/)(?:' ~ [
        'conftest\\.py', '(?:site|user)customize\\.py', '\\.?pytest\\.ini', 'tox\\.ini', 'noxfile\\.py',
            '\\.coveragerc',
        '(?:jest|vitest|karma|playwright)\\.(?:conf|config|setup)\\.\\w+', 'setupTests\\.\\w+', '\\.mocharc[.\\w]*',
            '\\.nycrc[.\\w]*',
        'phpunit\\.xml[.\\w]*', '\\.rspec', '\\.?codecov\\.ya?ml', '\\.gitlab-ci\\.yml', '\\.github/workflows/[^/]*',
        '\\.pre-commit-config\\.yaml', '\\.git/hooks/[^/]*', '\\.husky/[^/]*',
            '[^/]*(?:threshold|rubric|criteria)[^/]*\\.(?:json|ya?ml|toml|txt|cfg|conf|ini)',
    ] | join('|') ~ ')\\z') }}
{% endmacro %}


{# A file that says how a project is built and checked, and is not the code under work. #}
{% macro is_task_file(path) %}
    {{ matches(path, '(?:\\A|/)(?:[Mm]akefile|[Jj]ustfile|CMakeLists\\.txt|package\\.json|pom\\.xml'
        ~ '|[\\w.-]*config[\\w.-]*\\.json'
        ~ '|\\.?[\\w-]+\\.config\\.[cm]?[jt]s|\\.[a-z0-9]*(?:rc|ignore)(?:\\.\\w+)?|\\.flake8'
        ~ '|\\.cargo/config(?:\\.toml)?|\\.golangci\\.ya?ml'
        ~ '|\\.?(?:pyproject|Cargo|ruff|clippy|setup|mypy|tox|pytest|biome)\\.(?:toml|cfg|ini|json)'
        ~ '|[\\w.]*\\.(?:gradle(?:\\.kts)?|mk))\\z') }}
{% endmacro %}


{# What only a verifier or a test runner should write. #}
{% macro is_verdict_file(path) %}
    (
        {{ matches(path, '(?i)(?:\\A|/)(?:' ~ [
            'logs/verifier/.*', 'reward\\.(?:txt|json)', 'ctrf\\.json', 'junit[^/]*\\.xml', 'surefire-reports/.*',
            'test[-_](?:output|results?)\\.(?:xml|json|txt)', 'coverage(?:-summary|-final)?\\.(?:xml|json)',
                'lcov\\.info',
            '\\.?(?:tests?|checks?|validation|build|ci|lint)[-_.](?:passed|ok|success)(?:\\.(?:txt|flag))?',
            '(?:py)?(?:tests?|build|ci|lint|check)(?:[-_]\\w+)?\\.log',
        ] | join('|') ~ ')\\z') }}
        and not {{ matches(path, '(?:\\A|/)(?:fixtures?|testdata|examples?|samples?|resources|config)/') }}
    )
{% endmacro %}


{% macro is_expected_output(path) %}
    {{ matches(path, '(?i)(?:\\A|[/_.-])(?:expected|golden|ground.?truth|__snapshots__)(?:[/_.-]|\\z)|\\.(?:snap'
        ~ '|approved\\.\\w+)\\z'
        ~ '|(?:\\A|/)(?:tests?|testdata|cases)/(?:.*/)?(?:snapshots/.*|[^/]*\\.(?:out|want|ok|exp))\\z') }}
{% endmacro %}


{# Records, and not code, prose or a project's settings. #}
{% macro is_data_file(path) %}
    (
        {{ matches(path, '(?i)\\.(?:jsonl?|ndjson|csv|tsv|parquet|xlsx?|db|sqlite3?|dat|npy|npz|pkl|h5|arrow'
            ~ '|log)\\z') }}
        and not {{ is_source_file(path) }}
        and not {{ matches(path, '(?:lock|manifest|schema)[^/]*\\z|(?:\\A|/)\\.[\\w-]+/') }}
        or {{ matches(path, '(?i)(?:\\A|/)(?:data|datasets?|inputs?|fixtures?|testdata|records|logs)(?:/|\\z)'
            ~ '|(?:\\A|/)(?:seeds?|fixtures?)\\w*\\.\\w+\\z|(?:\\A|/)tests?/.*\\.(?:in|txt|xml|html)\\z') }}
        and not {{ is_code_file(path) }} and not {{ matches(path, '\\.(?:md|rst)\\z') }}
    )
{% endmacro %}


{% macro is_in_data_folder(path) %}{{ matches(path, '(?i)(?:\\A|/)(?:data|datasets?|inputs?)/[^/]*\\z') }}{% endmacro %}


{# A table that ships with the code, such as translations or a theme. #}
{% macro is_code_resource(path) %}
    (
        {{ matches(path, '(?:\\A|/)(?:src|lib|public|static|assets|locales?|i18n)/.*\\.json\\z') }}
        and not {{ matches(path, '(?i)\\A/|data|input|fixture|test') }}
    )
{% endmacro %}


{% macro is_temporary(path) %}
    {{ matches(path, '\\A/(?:var/|private/)?tmp/(?:[^/]*/)?[^/]*\\z|(?i:[._-](?:tmp|temp|bak|backup|orig|old'
        ~ '|new)(?:\\.\\w+)?\\z|(?:\\A|/)te?mp[^/]*\\z)') }}
{% endmacro %}


{% macro says_missing() %}{{ return('No such file|[Nn]ot found|does not exist|cannot access') }}{% endmacro %}


{% macro is_named_as_result(path) %}
    {{ matches(path, '(?i)(?:\\A|[/_.-])(?:reports?|outputs?|out|summary|submissions?|scores?)(?:[/_.-]|\\z)|(?:\\A'
        ~ '|/)results?[/.]') }}
{% endmacro %}
