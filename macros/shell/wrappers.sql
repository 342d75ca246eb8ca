{# What may stand before a command's program. Each wrapper lists its options that take a value. #}

{% macro shell_wrappers() %}
    {% set container = '-e --env --env-file -v --volume -w --workdir -u --user -p --publish --name --network'
        ~ ' --platform --entrypoint --mount -m --memory --cpus --gpus' %}
    {{ return({
        'sudo': '-u -g -C -D -p', 'doas': '-u', 'time': '-f -o', 'nohup': '', 'setsid': '', 'exec': '-a', 'builtin': '',
        'nice': '-n', 'ionice': '-c -n', 'stdbuf': '-i -o -e', 'unbuffer': '', 'caffeinate': '', 'chronic': '',
        'xvfb-run': '-s -n', 'valgrind': '', 'strace': '-e -o -s -p', 'ltrace': '-e -o', 'watch': '-n',
        'env': '-u -C', 'cross-env': '', 'dotenv': '-e -v', 'xargs': '-I -n -P -d -L -a -s -E',
        'sshpass': '-p -f -d', 'op run': '--env-file', 'doppler run': '-p -c --project --config',
        'rtk proxy': '', 'rtk': '',
        'npx': '-p --package', 'bunx': '-p', 'pnpx': '', 'npm exec': '-w --workspace --package', 'bun x': '',
        'pnpm exec': '', 'pnpm dlx': '', 'yarn exec': '', 'yarn dlx': '',
        'uv run': '--project --directory --with --with-requirements --with-editable --python -p --extra --group'
            ~ ' --package --env-file',
        'uvx': '--from --with --python -p', 'uv tool run': '--from --with --python -p', 'pipx run': '--spec',
        'poetry run': '', 'pipenv run': '', 'pdm run': '', 'rye run': '', 'pixi run': '-e',
        'conda run': '-n --name -p --prefix', 'mamba run': '-n --name -p --prefix',
            'micromamba run': '-n --name -p --prefix',
        'coverage run': '--source --rcfile --include --omit',
        'bundle exec': '', 'composer exec': '', 'opam exec': '', 'stack exec': '', 'xcrun': '--sdk', 'pyenv exec': '',
        'timeout OPERAND': '-s -k --signal --kill-after', 'gtimeout OPERAND': '-s -k', 'flock OPERAND': '-w',
        'taskset OPERAND': '', 'rustup run OPERAND': '', 'direnv exec OPERAND': '',
        'docker exec OPERAND': container, 'docker run OPERAND': container,
        'podman exec OPERAND': container, 'podman run OPERAND': container,
        'docker compose run OPERAND': container, 'docker compose exec OPERAND': container,
        'docker-compose run OPERAND': container, 'docker-compose exec OPERAND': container,
    }) }}
{% endmacro %}


{# Matches the keywords, assignments and wrappers at the start of a line of words that ends in a space. #}
{% macro command_prefix() %}
    {% set word = '[^ ]* ' %}
    {% set prefixes = [
        '(?:if|then|elif|else|while|until|do|[!{]|command(?: -p)?) ',
        'function ' ~ word,
        '[A-Za-z_]\\w*\\+?=' ~ word,
        '(?:mise exec|mise x|kubectl exec|oc exec)(?: [^ ]+){0,8}? -- ',
        'docker[ -]compose(?: -[-a-z]+ [^ ]+){1,4} (?:run|exec) (?:-' ~ word ~ ')*+' ~ word,
        'pnpm(?: (?:--filter|-F|-C|--dir) [^ ]+| -[^ ]+){1,3} exec ',
    ] %}
    {% for wrapper, valued in shell_wrappers().items() %}
        {% set options = ('(?:' ~ valued.split() | join('|') ~ ') ' ~ word ~ '|' if valued else '') ~ '-' ~ word %}
        {% if wrapper == 'coverage run' %}{% set options = options.replace('|-[', '|-[^m][') %}{% endif %}
        {% do prefixes.append(
            wrapper.removesuffix(' OPERAND') ~ ' (?:' ~ options ~ ')*+' ~ (word if wrapper.endswith('OPERAND') else '')
        ) %}
    {% endfor %}
    {{ return('\\A(?:(?:/usr/bin/|/bin/)?(?:' ~ prefixes | join('|') ~ '))*+') }}
{% endmacro %}
