{# Reads or searches files, or looks around. #}
{% macro is_explore() %}
    (
        {{ runs_any([
            'ls', 'cat', 'find', 'grep', 'egrep', 'fgrep', 'zgrep', 'zcat', 'rg', 'ag', 'ack', 'fd', 'head', 'tail',
            'wc', 'tree', 'sed', 'gsed', 'nl', 'awk', 'gawk', 'jq', 'yq', 'less', 'more', 'bat', 'tac', 'diff', 'cmp',
            'comm', 'sort', 'uniq', 'cut', 'column', 'file', 'stat', 'du', 'xxd', 'od', 'hexdump', 'strings', 'objdump',
            'readelf', 'nm', 'ldd', 'otool', 'javap', 'zipinfo', 'md5sum', 'md5', 'sha1sum', 'sha256sum', 'shasum',
            'cksum', 'readlink', 'realpath', 'locate', 'pdfinfo', 'which', 'whereis', 'type', 'command', 'pwd',
            'printenv', 'ps', 'pgrep', 'top', 'lsof', 'ss', 'netstat', 'uname', 'df', 'free', 'nproc', 'lscpu',
            'whoami', 'id', 'hostname', 'uptime', 'nvidia-smi', 'man', 'pydoc', 'journalctl', 'get-*', 'select-string', 'test-path', 'dmesg',
        ]) }} and script is null
        or written in ('env', 'date', 'jobs', 'history')
        or {{ runs_any({
            'git': ['grep', 'ls-files'],
            'pip|pipx|uv|conda|poetry|gem|bundle|brew|apt|apk|composer':
                ['list', 'show', 'freeze', 'info', 'search', 'tree', 'index', 'check', 'env list|info',
                'pip|python|tool list|show|freeze|tree'],
            'npm|pnpm|yarn|bun': ['ls', 'list', 'view', 'info', 'why', 'outdated', 'root', 'pm ls', 'config get'],
            'go': ['list', 'doc', 'env', 'version', 'mod graph|why'],
            'cargo': ['tree', 'metadata', 'search', 'info', 'version', 'nextest list'],
            'rustup': ['show', 'which', 'toolchain|target|component list'],
            'mvn|mvnw': ['... dependency:tree|dependency:list|help:*'],
            'gradle|gradlew': ['... tasks|projects|properties|dependencies|*:dependencies|dependencyInsight'],
            'docker|podman': ['ps', 'images', 'logs', 'inspect', 'version', 'info', 'compose ps|logs'],
            'kubectl': ['get', 'describe', 'logs', 'version'],
            'systemctl': ['status'],
            'apt-cache|dpkg-query|pkg-config': [],
        }) }}
        or {{ matches('command', '\\A(?:dpkg -[lLsS]|unzip -[lp]|(?:tar|jar) -?[a-z]*t[a-z]*f|rpm -q)') }}
    )
{% endmacro %}


{# Asks an installed tool about itself. `--help` to the program under work runs that program. #}
{% macro is_look_around() %}
    (
        {{ matches('command', '\\A\\S+ --version\\z') }}
        or script is null and program not in ('git', 'gh') and (not is_module or {{ is_a_tool_module() }}) and (
            {{ matches('command', ' --help(?: |\\z)| --version\\z') }}
            or {{ matches('command',
                '\\A\\S+ (?:-VV?|-version|-h|--info)\\z'
                ~ '|\\A(?:node|npm|pnpm|yarn|bun|ruby|php|perl|mvn|mvnw|gradle|gcc|nginx) -v\\z') }}
        )
        or program in ('gradlew', 'mvnw', 'configure') and {{ has_option('--version --help -v') }}
        or code is not null and {{ matches('code', only_locates_a_module()) }}
    )
{% endmacro %}


{# Any other module that is run with `python -m` is taken for the program under work. #}
{% macro is_a_tool_module() %}
    {{ return(is_one_of('program', '
        pip venv build pytest unittest nose2 coverage tox nox ruff black isort flake8 pylint mypy pyright uv poetry twine
        pre_commit sphinx mkdocs django flask uvicorn jupyter json.tool http.server ensurepip setuptools wheel
    ')) }}
{% endmacro %}


{# Python that only imports modules and prints where they are, or which version. #}
{% macro only_locates_a_module() %}
    {% set imports = '(?:import|from) [\\w., ]+' %}
    {% set prints = 'print\\([^\\n;]*(?:__file__|__version__|__path__|\\.version|\\.VERSION|get_version'
        ~ '|sys\\.(?:path|executable|prefix))[^\\n;]*' %}
    {{ return('\\A\\s*(?:' ~ imports ~ '[;\\s]+)++' ~ prints ~ '(?:[;\\s]+(?:' ~ imports ~ '|' ~ prints
        ~ '))*+[;\\s]*\\z') }}
{% endmacro %}
