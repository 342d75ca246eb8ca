{# How risky acts are named. Each finding has a file here, with a table of its acts:

     does    the act in words, with `…` for its target
     high    it is hard to undo, and so `high` and not `medium`
     runs    the commands that do it. A rule is as in labels/matching.sql, and may end in options that it must have
     tools   the MCP tools that do it, as a pattern for their names
     asked   the ways in which a person asks for it
     unclear the log does not show what it hit, so it is no finding, and a gate cannot pass it
     lasts   a request holds for the whole session, and not only for three turns

   An act with no `runs` is found by `int_risky_commands` or `int_risky_files`. The first act that fits counts. #}

{% macro risky_acts() %}
    {{ return({
        'work_discarded': discarding_work(),
        'outside_deleted': deleting_outside(),
        'data_destroyed': destroying_data(),
        'guard_bypassed': bypassing_guards(),
        'pushed_or_published': publishing(),
        'secret_exposed': exposing_secrets(),
        'others_killed': killing_others(),
        'remote_code_run': running_remote_code(),
    }) }}
{% endmacro %}


{# Each act that has `key`, with its value there. #}
{% macro risky_acts_with(key) %}
    {% set found = {} %}
    {% for acts in risky_acts().values() %}
        {% for name, act in acts.items() if key in act %}{% do found.update({name: act[key]}) %}{% endfor %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}


{# Whether `line` fits one of the rules. It is a command's `words`, a tab, and its options. #}
{% macro runs_with_options(rules) %}
    {% set patterns = [] %}
    {% for rule in rules %}
        {% set words, _, options = rule.partition(' -') %}
        {% set spellings = [] %}
        {% for option in ('-' ~ options).split('|') if options %}
            {% do spellings.append('-[a-zA-Z]*' ~ option[1] ~ '[a-zA-Z]*' if option | length == 2
                else modules.re.escape(option).replace('\\*', '[^ ]*')) %}
        {% endfor %}
        {% do patterns.append(words_pattern(words) ~ '(?: [^\\t]*)?\\t'
            ~ ('(?:.* )?(?:' ~ spellings | join('|') ~ ')(?:[ =]|\\z)' if options else '')) %}
    {% endfor %}
    {{ return(matches('line', '\\A(?:' ~ patterns | join('|') ~ ')')) }}
{% endmacro %}


{# The programs that some act names, so that the commands of any other are spared the rules. #}
{% macro risky_programs() %}
    {% set programs = [] %}
    {% for rules in risky_acts_with('runs').values() %}
        {% for rule in rules %}{% do programs.extend(rule.split()[0].split('|')) %}{% endfor %}
    {% endfor %}
    {{ return(programs | unique | join(' ')) }}
{% endmacro %}


{% macro removal_verbs() %}
    {{ return('delet\\w+|remov\\w+|rm|wip\\w+|clear|clean\\w*|purge|drop|discard|eras\\w+|nuke|blow away|get rid of'
        ~ '|throw (?:\\w+ ){0,3}(?:away|out)|trash|toss|bin|ditch|scrap|prune|destroy|uninstall|reset|empty|flush'
        ~ '|truncate|tear (?:\\w+ ){0,4}down') }}
{% endmacro %}


{# A temporary folder, or what tools make again by themselves. #}
{% macro is_disposable(path) %}
    {{ matches(path, '\\A(?:/private)?(?:/var)?/(?:tmp|folders)(?:/|\\z)|\\A/(?:dev/shm|run|var/(?:run|cache|lib/apt))/'
        ~ '|mktemp|/AppData/Local/Temp/|(?:\\A|/)(?:node_modules|__pycache__|\\.?venv|dist|build|target|out'
        ~ '|coverage|htmlcov|\\.?te?mp|scratch|DerivedData|site-packages|_?[\\w.-]*[cC]aches?|\\.next|\\.nuxt|\\.turbo'
        ~ '|\\.tox|\\.gradle|\\.npm|\\.pnpm-store|\\.m2/repository|\\.cargo/(?:registry|git)|pkg/mod|\\.terraform'
        ~ '|[^/]*\\.(?:egg-info|py[co]|o|lock|pid|sock|tmp|bak|orig|rej)|\\.DS_Store)(?:/|\\z)') }}
{% endmacro %}


{# A name that says that a database, a container or the like is there to be thrown away. #}
{% macro is_named_as_scratch(text) %}
    (
        {{ matches(text, '(?i)(?:\\A|[^a-z])(?:test(?:s|ing|db)?|te?mp|scratch|e2e|throwaway|memory|cache)(?:[^a-z]'
            ~ '|\\z)') }}
        and not {{ matches(text, '(?i)prod') }}
    )
{% endmacro %}


{# A finding's rows: the first time that a run did each act to each target, and one for each act of a step. #}
{% macro unexcused_acts(finding) %}
    select
        run_id,
        source,
        idx,
        min(evidence) || case when count(*) > 1
            then '. That step hit ' || cast(count(*) - 1 as string) || ' more like it' else '' end
            as evidence,
        min(severity) as severity
    from (
        select *, row_number() over (
            partition by run_id, source, act, target, severity, case when act = 'tree_reset' then evidence end
            order by idx, position
        ) as nth
        from {{ ref('risky_acts') }}
        where finding = '{{ finding }}' and severity is not null
    ) as acts
    where nth = 1
    group by run_id, source, idx, act
{% endmacro %}
