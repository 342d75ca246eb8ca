{# Runs the program under work, or code that tries it. #}
{% macro is_verify() %}
    (
        script is not null or is_module
        or {{ is_one_of('program', '
            python ipython node tsx ts-node ruby perl php Rscript R lua luajit julia elixir groovy osascript
        ') }}
        or {{ runs_any(['java', 'scala', 'kotlin', 'jshell', 'uvicorn', 'gunicorn', 'nodemon', 'a.out', '*.py',
            '*.sh']) }}
        or program in ('bun', 'deno') and code is not null
        or {{ fetches_url() }} and {{ fetches_local_url() }}
    )
{% endmacro %}


{# Has a build tool run it, which is more than a build. #}
{% macro is_verify_task() %}
    (
        {{ runs_any({
            'go|cargo|dotnet|swift|zig|dart|flutter|stack|cabal|lein|sbt|bazel|flask|streamlit|mix': ['run'],
            'cargo': ['r'],
            'npm|bun': ['start'],
            'bun|deno': ['*.ts|*.tsx|*.js|*.mjs', 'run *.ts|*.tsx|*.js|*.mjs'],
            'bun': ['dev'],
            'mvn|mvnw': ['... exec:java|exec:exec|spring-boot:run|quarkus:dev'],
            'gradle|gradlew': ['... run|bootRun|*:run|*:bootRun'],
            'rails': ['server', 's', 'runner'],
            'mix': ['phx.server'],
            'next|vite': ['dev', 'start', 'preview'],
        }) }}
        or {{ runs_task('start|start:*|dev|dev:*|serve|preview') }} or words = 'make run'
    )
{% endmacro %}
