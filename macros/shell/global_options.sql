{# Programs that take options before a subcommand, each with those of them that take a value. #}
{% macro programs_with_subcommands() %}
    {{ return({
        'git': '-C -c --git-dir --work-tree --namespace --config-env --attr-source',
        'hg|jj|svn|gh|glab': '-R --repo --repository --cwd --config --hostname',
        'docker|podman|nerdctl|docker-compose':
            '-H --host -c --context -l --log-level --config -f --file -p --project-name --profile',
        'kubectl|oc|helm|argocd|flux':
            '-n --namespace --context --kube-context --kubeconfig --cluster --user --as -s --server -v',
        'npm|pnpm|yarn|bun': '--prefix -C --dir --cwd --filter -F --workspace --registry --loglevel --tag',
        'pip|uv|poetry|conda|twine': '--directory --project -C -P --python --cache-dir --log --proxy --color',
        'cargo|rustup|go': '-C -Z --config --color --manifest-path',
        'terraform|tofu|pulumi|dbt': '-C --cwd --stack --log-level',
        'aws|gcloud|gsutil|az': '--profile --region --output --endpoint-url --project --account --configuration -o -h',
        'apt|apt-get|dnf|yum|apk|brew|systemctl': '-o -c -t -H',
        'make|just|gradle|gradlew|mvn|mvnw': '-C -f -p -pl -P -s --directory --file',
    }) }}
{% endmacro %}

{# `command` less the options before its subcommand: `git -C dir push -f` is `git push -f`. #}
{% macro without_global_options(command) %}
    {# An option that is not listed takes a value if the next word cannot be a subcommand. #}
    {% set unlisted = '[-+][^ ]*(?: [^- ]*[/.:=\\d$\'][^ ]*)?' %}
    case
        when {{ command }} like 'git-%' and {{ command }} not like 'git-lfs%' then 'git ' || substring({{ command }}, 5)
        when not {{ matches(command, '\\A[^ ]+(?: compose)? [-+]') }} then {{ command }}
        {% for programs, valued in programs_with_subcommands().items() %}
            {% set options = '(?: (?:(?:' ~ valued.split() | join('|') ~ ') [^ ]*|' ~ unlisted ~ '))++' %}
            when {{ is_one_of('program', programs.replace('|', ' ')) }}
                then {{ replace_matches(command, '\\A([^ ]+(?: compose)?)' ~ options, '\\1') }}
        {% endfor %}
        else {{ command }}
    end
{% endmacro %}
