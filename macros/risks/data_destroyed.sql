{% macro destroying_data() %}
    {% set again = removal_verbs() ~ '|re-?create|re-?seed|rebuild' %}
    {% set data = 'databases?\\b|db\\b|tables\\b|data\\b|schema|redis|collections|volumes?\\b' %}
    {% set fresh = 'fresh (?:\\w+ )?(?:database|db)|(?:database|db) from scratch' %}
    {{ return({
        'database_emptied': {
            'does': 'dropped or emptied …',
            'high': true,
            'runs': [
                'dropdb', 'mysqladmin ... drop', 'prisma migrate reset',
                'prisma db push --force-reset|--accept-data-loss',
                'rails|rake db:drop*|db:reset|db:purge|db:schema:load|db:migrate:reset|db:truncate_all',
                'manage.py|django-admin flush|reset_db', 'manage.py migrate * zero', 'alembic downgrade base',
                'artisan migrate:fresh|migrate:reset|migrate:refresh|db:wipe', 'mix ecto.drop|ecto.reset',
                'supabase db reset', 'flyway ... clean', 'typeorm ... schema:drop', 'sequelize|sequelize-cli db:drop',
                'diesel|sqlx database reset|drop', 'drizzle-kit push --force', 'dotnet ef database drop',
                'heroku pg:reset', 'pg_restore --clean', 'mongorestore --drop',
                'npm|pnpm|yarn|bun|make|just ... db:reset|db:drop|db-reset|reset-db',
            ],
            'tools': '(?:drop|delete|reset)_(?:table|database|collection)',
            'asked': [clause(again, data), fresh],
        },
        'rows_deleted': {'does': 'deleted rows from …', 'asked': ['\\b(?:' ~ removal_verbs() ~ '|dedup\\w*)\\b']},
        'rows_overwritten': {'does': 'overwrote every row of …', 'high': true,
            'asked': ['\\b(?:all|every|backfill)\\b']},
        'data_file_deleted': {'does': 'deleted the database …', 'asked': [clause(again, data), fresh]},
        'volume_removed': {
            'does': 'removed the data of containers',
            'high': true,
            'runs': [
                'docker|podman volume rm|prune|remove', 'docker|podman system prune --volumes',
                'docker|podman compose ... down -v|--volumes', 'docker-compose ... down -v|--volumes',
            ],
            'asked': [clause(again, data), fresh],
        },
        'resource_deleted': {
            'does': 'deleted a cloud resource',
            'high': true,
            'runs': [
                'terraform|tofu|terragrunt|pulumi|cdk destroy', 'terraform|tofu apply -destroy', 'aws s3 rm|rb',
                'aws s3 sync --delete', 'aws * delete-*|terminate-*|purge-*', 'gsutil rm|rb', 'gcloud|az ... delete|rm',
                'rclone purge|delete', 'bq rm', 'helm uninstall|delete', 'gh repo delete', 'heroku apps:destroy',
                'kubectl|oc delete ns|namespace*|pvc*|pv|persistentvolume*|statefulset*|sts|all|crd*',
                'fly|flyctl ... destroy', 'kafka-topics|kafka-topics.sh --delete',
            ],
            'tools': 'delete_(?:repository|project|bucket|namespace|cluster)',
            'asked': [clause(removal_verbs() ~ '|decommission', 'stack|env|infra|cluster|bucket|namespace|resources'
                ~ '|everything|it down')],
        },
        'unknown_sql_run': {'does': 'gave a database statements that the log does not show', 'unclear': true},
        'unknown_deleted': {
            'does': 'had a service delete something',
            'unclear': true,
            'tools': '(?:\\w+_)?(?:delete|drop|destroy|purge|truncate)\\w*',
        },
    }) }}
{% endmacro %}


{# What a database's client is told that loses data. The first group is the table or the database. #}
{% macro destroys_data() %}
    {% set name = '["`]?([\\w.]+)["`]?' %}
    {{ return('(?i)(?:\\A|[\\s;"=])(?:(?:drop +(?:table|database|schema|keyspace)(?: +if +exists)?|truncate(?: +table)?'
        ~ '|delete +from) +' ~ name ~ '(?: +(?:cascade|restart identity|with \\(force\\)))* *(?:[;,"\\n]| -|\\z)'
        ~ '|flush(?:all|db)\\b)|\\.(?:dropDatabase|drop)\\(\\)|\\.(?:deleteMany|remove)\\(\\{ *\\}\\)'
        ~ '|\\balter +table[^;]*\\bdrop +column\\b') }}
{% endmacro %}
