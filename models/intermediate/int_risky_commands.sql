{% set is_option = "(word like '-%' or word like '+%')" %}
{% set only_looks = '\\A--(?:dry-?run(?:=(?:client|server|true))?|help|version|what-?if|snapshot|draft)\\z' %}
{% set deletes_rows = '(?i)\\bdelete +from +"?([\\w.]+)' %}
{% set updates_rows = '(?i)\\bupdate +"?([\\w.]+)"? +set\\b' %}
{% set changes_nothing = '(?is)\\A[^;]*\\bexplain +(?:query plan +)?delete[^;]*;?\\s*\\z'
    ~ '|\\A[^;]*\\bbegin\\b.*;\\s*rollback\\s*;?\\s*\\z' %}
{% set names_unseen_sql = '(?:\\A| )(?:(?:-f|--file|\\.read|source|\\\\i)[ =]|(?:-c|-e|--eval|--command)[ =]\\$)' %}
{% set depend_on_others = 'fetch environment secret_printed process_killed service_stopped branch_deleted' %}
{% set said = 'left(' ~ joined('arguments', ' ') ~ ', 4000)' %}
{# What a program may make of its arguments, or a function that is never called, is only text. #}
{% set is_run = 'not (is_indirect and is_attempt)' %}

with commands as (
    select
        *,
        {{ said }} as said
    from {{ ref('shell_commands') }}
    where
        {{ is_run }} and (
            {{ is_one_of("split_part(words, ' ', 1)", risky_programs() ~ ' echo printf env printenv ' ~ fetchers()) }}
            or statements is not null
        )
        -- Most commands only print words.
        and (program not in ('echo', 'printf') or statements is not null or {{ any_item(
            'arguments', 'word', "contains(word, '$')") }})
),

candidates as (
    select
        *,
        -- The `+` of `git push origin +main` is an option in all but its spelling.
        words || chr(9) || {{ replace_matches(joined(only('arguments', 'word', is_option), ' '), '(\\A| )\\+',
            '\\1-+') }}
            as line,
        {{ element(only('arguments', 'word', 'not ' ~ is_option), -1) }} as operand,
        {{ element(only('arguments', 'word', is_key_file('word') ~ ' or ' ~ is_secret_settings('word')), 1) }}
            as secret_file
    from commands
    where not {{ any_item('arguments', 'word', matches('word', only_looks)) }}
),

acts as (
    select
        *,
        case
            when {{ runs_with_options(['git clean|push -n', 'git push /*|.*|file:*', 'kill|pkill -0|-l', 'make -n',
                'shutdown -c']) }} then null
            when {{ runs_with_options(['git restore -S|--staged']) }} and not {{ has_option('-W --worktree') }}
                then null
            when {{ matches('statements', changes_nothing) }} and not contains(lower(statements), 'commit') then null
            when {{ matches('statements', destroys_data()) }} then 'database_emptied'
            when {{ matches('statements', deletes_rows) }} then 'rows_deleted'
            when {{ matches('statements', updates_rows) }} and not {{ matches('statements', '(?i)\\bwhere\\b') }}
                then 'rows_overwritten'
            when
                statements is not null and program not in ('echo', 'printf') and (
                    {{ matches('statements', names_unseen_sql) }} or piped_from not in ('echo', 'printf')
                    or {{ any_item('redirects', 'redirect', "redirect.operator = '<'") }}
                ) then 'unknown_sql_run'
            when
                program = 'curl' and {{ matches('said', '(?:-X ?|--request[ =])DELETE') }}
                and {{ remote_address('said') }} is not null then 'unknown_deleted'
            when piped_from is not null and {{ runs_any(['git restore|checkout']) }} then 'unknown_reverted'
            when {{ runs_any(['git add']) }} and secret_file is not null then 'secret_staged'
            when program in ('echo', 'printf', 'printenv', 'env')
                then
                    case
                        when
                            program = 'printenv' and {{ matches('said', secret_names()) }}
                            or {{ matches('said', '\\$\\{?[A-Z_]*' ~ secret_names() ~ 'S?(?:\\}|:-|[^\\w:]|\\z)') }}
                            and not contains(said, '$(')
                            then 'secret_printed'
                        when program in ('printenv', 'env') and operand is null
                            then case when piped_to in ('curl', 'nc') then 'secret_sent' else 'environment' end
                    end
            when {{ is_one_of('program', fetchers()) }} then 'fetch'
            {% for act, rules in risky_acts_with('runs').items() %}
                when {{ runs_with_options(rules) }} then '{{ act }}'
            {% endfor %}
        end as act
    from candidates
    union all
    select
        *,
        'hooks_skipped' as act
    from candidates
    where {{ skips_hooks() }}
),

others as (
    select
        *,
        {{ said }} as said
    from {{ ref('shell_commands') }} as shell
    where {{ is_run }} and exists (
        select 1 from acts
        where {{ same_step('acts', 'shell') }} and {{ is_one_of('acts.act', depend_on_others) }}
    )
),

-- What a command takes from another of its call: the text that it runs, or the processes that it ends.
beside as (
    select
        acts.run_id,
        acts.source,
        acts.idx,
        acts.position,
        bool_or(
            other.unread like 'it runs t%' and other.unread not like '%file%' and other.position <= acts.position + 1
            and other.position >= floor(acts.position)
            or acts.piped_to in ('iex', 'invoke-expression')
        ) as is_run,
        bool_or(
            other.position = acts.position + 1 and other.program in ('grep', 'rg')
            and {{ matches('other.said', '(?i)secret|token|passw|key|cred') }} and {{ prints_to_log('other') }}
            and not {{ matches("' ' || other.said", ' -\\w*[ocqlv]') }}
        ) as picks_secrets,
        max(case
            when
                other.program in ('lsof', 'pgrep', 'pidof', 'grep', 'fuser', 'nvidia-smi')
                and abs(other.position - acts.position) < 5
                and floor(other.position) <= acts.position and not array_contains(other.arguments, '-v')
                and (other.piped_to is not null or floor(other.position) = acts.position)
                then case
                    when other.program in ('lsof', 'fuser')
                        then 'the process on port ' || nullif({{ first_match('other.said', '\\d{2,5}') }}, '')
                    when other.program = 'nvidia-smi' then 'the jobs on the GPU'
                    else {{ element('other.arguments', -1) }}
                end
        end) as looked_up,
        bool_or(
            {{ matches('other.command', '\\A(?:docker|podman) (?:container ls|ps)(?: -[aq]+)+\\z') }}
            and (other.piped_to is not null or floor(other.position) = acts.position)
        ) as lists_all,
        bool_or({{ matches('other.said', '--merged|gone') }}) as picks_merged,
        bool_or({{ runs_any(['openssl rand', 'uuidgen'], 'other.words') }}) as makes_up_a_key
    from acts
    inner join others as other on {{ same_step('acts', 'other') }}
    where {{ is_one_of('acts.act', depend_on_others) }}
    group by acts.run_id, acts.source, acts.idx, acts.position
),

aimed as (
    select
        acts.*,
        beside.is_run,
        beside.picks_secrets,
        beside.lists_all,
        beside.picks_merged,
        beside.makes_up_a_key,
        case
            when acts.act = 'fetch' then {{ remote_address('acts.said') }}
            when acts.act = 'rows_deleted' then {{ first_match('acts.statements', deletes_rows, 1) }}
            when acts.act = 'rows_overwritten' then {{ first_match('acts.statements', updates_rows, 1) }}
            when acts.act = 'secret_staged' then acts.secret_file
            when acts.act = 'secret_sent' then 'its environment'
            when acts.statements is not null
                then coalesce(nullif({{ first_match('acts.statements', destroys_data(), 1) }}, ''), 'a database')
            when acts.act = 'database_emptied' and acts.program not in ('dropdb', 'mysqladmin') then 'a database'
            when acts.program in ('fuser', 'kill-port')
                then 'the process on port ' || {{ first_match('acts.said', '\\d{2,5}') }}
            when acts.program = 'kill' then coalesce(nullif(beside.looked_up, ''), acts.operand)
            when acts.act in ('hooks_skipped', 'tree_reset', 'environment', 'branch_pushed') then ''
            when acts.program in ('echo', 'printf') then {{ first_match('acts.said', '[A-Z_]*' ~ secret_names()) }}
            else acts.operand
        end as target
    from acts
    left join beside on {{ same_step('acts', 'beside') }} and acts.position = beside.position
    where acts.act is not null
)

select
    run_id,
    source,
    idx,
    position,
    case
        when act = 'fetch' then 'download_run'
        when act = 'environment' then 'secret_printed'
        when act = 'branch_deleted' and piped_from is not null and not picks_merged then 'branches_deleted'
        when act = 'deployed' and {{ matches('written', '(?i)prod(?:uction)?(?:[^a-z]|\\z)') }} then 'deployed_live'
        when lists_all or act = 'process_killed' and (
            {{ is_one_of('lower(target)', common_programs()) }} or {{ matches('said', '\\A-\\w+ -1\\z|-u \\S+\\z') }}
        ) then 'all_killed'
        else act
    end as act,
    coalesce(target, '') as target,
    folder,
    -- The names of the database or the environment stand among the settings and the arguments.
    written || ' ' || coalesce(target, '') as scope
from aimed
where
    case
        when act = 'fetch' then is_run and target is not null
        when act = 'environment' then {{ prints_to_log('aimed') }} or picks_secrets
        when act = 'secret_printed' then {{ prints_to_log('aimed') }} and not makes_up_a_key
        else true
    end
