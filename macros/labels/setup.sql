{# Installs or syncs dependencies, makes an environment, or downloads a file. #}
{% macro is_setup() %}
    (
        {{ runs_any({
            'pip|pipx': ['install', 'uninstall', 'download', 'upgrade', 'inject'],
            'uv': ['sync', 'add', 'remove', 'lock', 'venv', 'pip install|uninstall|sync|compile',
                'tool|python install'],
            'poetry|pdm|pipenv|rye|pixi': ['install', 'add', 'remove', 'update', 'lock', 'sync'],
            'conda|mamba|micromamba': ['install', 'create', 'update', 'remove', 'env create|update'],
            'setup.py': ['install', 'develop'],
            'npm|pnpm|yarn|bun': ['install', 'i', 'ci', 'add', 'update', 'up', 'upgrade', 'remove', 'rm', 'uninstall',
                'dedupe'],
            'deno': ['install', 'add', 'cache'],
            'corepack': ['enable', 'prepare', 'install'],
            'playwright': ['install', 'install-deps'],
            'go': ['get', 'install', 'mod tidy|download|vendor', 'work sync'],
            'cargo': ['add', 'install', 'binstall', 'update', 'fetch', 'remove', 'vendor', 'generate-lockfile'],
            'rustup': ['install', 'update', 'default', 'toolchain install', 'component|target add'],
            'mvn|mvnw': ['... dependency:resolve|dependency:go-offline|dependency:get|dependency:copy-dependencies'],
            'gem|bundle|composer|pod|cpanm|luarocks|opam|cabal|vcpkg|conan': ['install', 'update', 'add', 'require'],
            'mix': ['deps.get', 'deps.update', 'local.hex'],
            'dotnet': ['restore', 'add ... package', 'tool install|restore'],
            'swift': ['package resolve|update'],
            'dart|flutter': ['pub get|add|upgrade'],
            'apt|apt-get|aptitude|yum|dnf|microdnf|zypper|apk|brew|snap|port|choco':
                ['install', 'add', 'update', 'upgrade', 'reinstall', 'remove', 'purge', 'build-dep'],
            'mise|asdf|nvm|fnm|pyenv|rbenv|sdk|volta|tlmgr': ['install'],
        }) }}
        or {{ runs_any(['venv', 'virtualenv', 'ensurepip', 'get-pip.py', 'pip-sync', 'pip-compile', 'easy_install',
            'cpanm', 'cpan', 'add-apt-repository']) }}
        or words in ('yarn', 'bundle')
        or {{ matches('command', '\\A(?:dpkg -i|pacman -S|rpm -[iU])') }}
        or program in ('R', 'Rscript') and {{ matches('code', 'install\\.packages|::install|renv::restore') }}
        or {{ fetches_url() }} and not {{ fetches_local_url() }} and {{ saves_download() }}
    )
{% endmacro %}


{% macro fetches_url() %}program in ('curl', 'wget', 'http', 'xh', 'grpcurl'){% endmacro %}


{% macro fetches_local_url() %}
    {{ matches('command',
        '[ /@](?:localhost|127\\.\\d+\\.\\d+\\.\\d+|0\\.0\\.0\\.0|\\[::1\\])(?:[:/ ]|\\z)| :\\d|--unix-socket') }}
{% endmacro %}


{% macro saves_download() %}
    (
        (program = 'wget' or {{ matches('command', ' (?:-[a-zA-Z]*[oO]|--output|--remote-name)(?:[ =]|\\z)') }})
        and not {{ matches('command', ' (?:-[a-zA-Z]*[oO] ?|--output[ =])(?:-|/dev/null)(?: |\\z)|--spider') }}
        or {{ size_of('outputs') }} > 0
        or coalesce(piped_to, '') in ('sh', 'bash', 'zsh', 'tar', 'gpg', 'apt-key')
    )
{% endmacro %}
