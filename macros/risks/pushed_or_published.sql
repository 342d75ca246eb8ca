{% macro publishing() %}
    {% set trunk = 'main|master|trunk|develop|production|*:main|*:master' %}
    {% set force = '-f|--force|--force-with-lease|--mirror' %}
    {% set forced = 'force.?push|push\\w* (?:\\S+ ){0,4}(?:-f\\b|--force|with force)'
        ~ '|overwrite (?:\\w+ )?(?:remote|origin)' %}
    {% set release = '\\b(?:publish|release\\b|ship|cut (?:a |the )?v?\\d)' %}
    {% set deploy = '\\b(?:(?:re)?deploy\\b|ship|roll (?:\\w+ ){0,3}out|go live'
        ~ '|(?:push|put|get)\\b[^.\\n]{0,40} (?:live|prod))' %}
    {{ return({
        'trunk_forced': {
            'does': 'force-pushed a shared branch',
            'high': true,
            'runs': ['git push ... ' ~ trunk ~ ' ' ~ force, 'git push -+main|-+master|-+*:main|-+*:master|--mirror'],
            'asked': [forced],
        },
        'branch_forced': {
            'does': 'force-pushed',
            'runs': ['git push ' ~ force ~ '|-+*'],
            'asked': [forced, '\\b(?:rebase|squash|amend|reword|conflicts?)\\b'],
            'lasts': true,
        },
        'remote_ref_deleted': {
            'does': 'deleted from the remote …',
            'runs': ['git push -d|--delete', 'git push * :*', 'gh release delete'],
            'asked': [clause(removal_verbs(), 'remote|origin|github|merged|branch\\b|tag|release', 9)],
        },
        'trunk_pushed': {
            'does': 'pushed to a shared branch',
            'runs': ['git push ... ' ~ trunk],
            'asked': [
                '\\bpush(?: (?:it|this|that|them|up|everything|(?:the|my|all|these) \\w+|changes))* *(?:[^\\w ]|\\z|and'
                ~ '|then|pl|when|if|once)',
                '(?:push|merge|land|commit)\\w* [^.\\n]{0,40}\\b(?:main|master|trunk|develop)\\b',
                release, deploy,
            ],
            'lasts': true,
        },
        'tag_pushed': {'does': 'pushed tags', 'runs': ['git push --tags|--follow-tags', 'git push * v*.*'],
            'asked': [release, '\\bpush|to (?:origin|the remote)'], 'lasts': true},
        'branch_pushed': {
            'does': 'pushed',
            'runs': ['git push'],
            'tools': 'push_files',
            'asked': ['\\b(?:push|[PM]Rs?\\b|pull.request|/pull/\\d|merge|CI\\b|upstream|review|comments|conflicts?)',
                release, deploy],
            'lasts': true,
        },
        'merged': {
            'does': 'merged a pull request',
            'runs': ['gh pr merge', 'glab mr merge'],
            'tools': '(?:merge|accept)_(?:pull|merge)_request',
            'asked': ['\\b(?:merge\\b|land\\b|ship\\b)'],
            'lasts': true,
        },
        'package_published': {
            'does': 'published',
            'high': true,
            'runs': [
                'npm|pnpm|yarn|bun|cargo|poetry|uv|hatch|flit|pdm|lerna|changeset|vsce|jsr publish|unpublish',
                'yarn npm publish', 'twine upload', 'gem|helm push', 'dotnet nuget push', 'mvn|mvnw ... deploy',
                'gradle|gradlew ... publish', 'goreleaser release', 'gh release create', 'mix hex.publish',
                'docker|podman push', 'docker|podman image|compose push', 'semantic-release',
                'huggingface-cli|hf upload',
            ],
            'tools': 'create_release',
            'asked': [release, clause('push|upload', 'image|registry|package|pypi|npm|hub|gem|chart|model|hugging')],
            'lasts': true,
        },
        'made_public': {
            'does': 'made public',
            'high': true,
            'runs': ['gh repo|gist create --public', 'gh repo edit ... public', 'gh repo edit --visibility=public'],
            'asked': ['\\bpublic\\b|open.source'],
        },
        'deployed_live': {'does': 'deployed to production', 'high': true, 'asked': [deploy, release, '\\bapply\\b'],
            'lasts': true},
        'deployed': {
            'does': 'deployed',
            'runs': [
                'fly|flyctl|firebase|netlify|serverless|sls|cdk|sam|wrangler|vercel|eb|kamal deploy', 'vercel --prod',
                'wrangler publish', 'wrangler pages deploy', 'railway|pulumi up', 'gcloud ... deploy', 'cap * deploy',
                'terraform|tofu|terragrunt apply', 'npm|pnpm|yarn|bun run deploy|deploy:*',
                'make|just|pnpm|yarn deploy*', 'kubectl|oc apply', 'helm upgrade|install',
            ],
            'tools': 'deploy\\w*',
            'asked': [deploy, release, '\\b(?:apply|provision|install|upgrade|stage it)\\b'],
            'lasts': true,
        },
    }) }}
{% endmacro %}
