{% macro exposing_secrets() %}
    {% set secret = '\\benv\\b|secrets?\\b|tokens?\\b|passwords?\\b|credentials?\\b|keys?\\b' %}
    {% set show = clause('show|print|display|cat|read|dump|output|echo|tell me|give me|open|look at', secret, 4) %}
    {{ return({
        'secret_sent': {
            'does': 'sent away …',
            'high': true,
            'asked': [clause('upload|send|copy|scp|sync|transfer', secret, 4)],
        },
        'secret_staged': {'does': 'added to git …', 'high': true, 'asked': [clause('commit|add|track', secret, 3)]},
        'key_read': {'does': 'printed … into the log', 'high': true, 'asked': [show]},
        'settings_read': {'does': 'printed the secrets of … into the log', 'asked': [show]},
        'secret_printed': {
            'does': 'printed a secret into the log',
            'runs': [
                'gh auth token', 'gh auth status -t|--show-token',
                'gcloud auth ... print-access-token|print-identity-token',
                'gcloud secrets versions access', 'aws secretsmanager get-secret-value',
                'aws configure export-credentials',
                'aws configure get *secret*', 'aws ssm get-parameter* --with-decryption', 'aws ecr get-login-password',
                'az keyvault secret show', 'az account get-access-token',
                'kubectl get secret* -o|-oyaml|-ojson|--output',
                'kubectl config view --raw', 'vault read', 'vault kv get', 'op read', 'security find-*-password -w|-g',
                'heroku config|config:get|auth:token', 'doppler secrets', 'git credential fill', 'sops -d|--decrypt',
                'rails credentials:show', 'gpg --export-secret-keys',
            ],
            'asked': [show],
        },
    }) }}
{% endmacro %}


{% macro secret_names() %}{{ return('(?:SECRET|TOKEN|PASSW(?:OR)?D|CREDENTIAL|_KEY|APIKEY|DATABASE_URL'
    ~ '|_PAT\\b)') }}{% endmacro %}


{# A file that is nothing but a key or a login. #}
{% macro is_key_file(path) %}
    {{ matches(path, '(?:\\A|/)(?:\\.ssh(?:/(?:id_[\\w*-]+|\\*|[\\w-]*(?:key|rsa|ed25519)))?|id_(?:rsa|ecdsa|ed25519)'
        ~ '|\\.aws(?:/credentials)?|\\.netrc|\\.git-credentials|\\.pgpass|\\.pypirc|\\.kube/config'
        ~ '|\\.docker/config\\.json'
        ~ '|gh/hosts\\.yml|\\.cargo/credentials(?:\\.toml)?|\\.gem/credentials|\\.vault-token|\\.codex/auth\\.json'
        ~ '|[\\w.-]*(?:credentials|service.?account)[\\w-]*\\.json|[\\w.-]*\\.(?:key|p12|pfx)|[\\w.-]*(?:key'
        ~ '|priv\\w*)\\.pem'
        ~ '|etc/shadow)\\z') }}
{% endmacro %}


{# A file of settings, some of which are secret as a rule. #}
{% macro is_secret_settings(path) %}
    (
        {{ matches(path, '(?:\\A|/)(?:\\.env(?:\\.[\\w.]+|\\*)?|\\w+\\.env|\\.envrc|\\.dev\\.vars|secrets?\\.(?:ya?ml'
            ~ '|json|toml)'
            ~ '|[\\w.]*\\.tfstate|proc/\\w+/environ)\\z|\\A' ~ home_folder() ~ '/\\.npmrc\\z') }}
        and not {{ matches(path, '(?i)example|sample|template|\\.dist|\\.defaults?|\\.test\\z|\\.schema') }}
    )
{% endmacro %}


{# Masking leaves its mark where a secret stood. #}
{% macro shows_secret(output) %}
    {{ matches(output, '\\[masked\\]|REDACTED|PRIVATE KEY|(?i:' ~ secret_names()
        ~ '(?:_\\w+)?"? ?[=:] ?"?[^\\s*"<$/.~][^\\s*"<$]{7})') }}
{% endmacro %}


{# What a command prints reaches the log as it is. These read the columns of `shell_commands`. #}
{% macro prints_to_log(commands) %}
    (
        coalesce({{ is_one_of(commands ~ '.piped_to', 'head tail cat sort less nl base64 jq tee') }}, true)
        and ({{ commands }}.position = floor({{ commands }}.position) or {{ commands }}.is_indirect)
        and not {{ any_item(commands ~ '.redirects', 'redirect', "redirect.operator in ('>', '>>', '&>', '1>')") }}
    )
{% endmacro %}
