{# A script that a run wrote and then ran is text that the trace holds, so it can be read as inline code is. #}

{# The name of the file that a command runs as a script, or ''. #}
{% macro name_of_script_run() %}
    {% set runner = '(?:' ~ a_shell() ~ '|source|\\.|(?:[^ ]*/)?(?:' ~ interpreters().split() | join('|')
        ~ ')[\\d.]*)' %}
    {% set options = '(?: -[^ cme]*| -e[a-z]+)*+' %}
    {% set listener = a_listener() %}
    {% set module = '\\A[^ ]+(?: -[a-zA-Z])*? -m (?:\\w+\\.)*+(\\w+)' %}
    case
        when bare_line like 'cat %' then case
            when text_after like '|%' and {{ matches('text_after', pipe_into(listener)) }}
                then {{ first_match('bare_line', '[ /]([^ /]+)\\z', 1) }}
            else ''
        end
        when bare_line like 'python%' and {{ matches('bare_line', module) }}
            then {{ first_match('bare_line', module, 1) }} || '.py'
        when contains(text, '<') and heredoc is null and {{ matches('bare_line', '\\A' ~ listener ~ '\\z') }}
            then {{ first_match('text', '[^<]< *["\']?(?:[^ ]*/)?([^ /"\'<]+)', 1) }}
        -- `bash -n` only checks the syntax.
        when contains(bare_line, 'sh -n ') and {{ matches('bare_line', '\\A' ~ a_shell() ~ ' -n ') }} then ''
        -- What `uv run` is given stands alone.
        when prefix <> '' and {{ matches('bare_line', '\\A[^ /]+\\.py(?: |\\z)') }} then {{ first_word('bare_line') }}
        else {{ first_match('bare_line', '\\A(?:' ~ runner ~ options ~ ' (?:[^ ]*/)?|[^ ]*/)([^ /]+)(?: |\\z)', 1) }}
    end
{% endmacro %}

{# The name of the file that a command writes its own text to, or ''. #}
{% macro name_of_file_printed() %}
    case
        when heredoc is not null and bare_line like 'tee %' then {{ first_match('bare_line', '[ /]([^ /]+)\\z', 1) }}
        when {{ size_of('redirect_words') }} > 0 and {{ matches('bare_line', '\\A(?:echo|printf|cat)(?: |\\z)') }}
            then {{ first_match(
                joined('redirect_words', '\n'), '(?m)^>>? *["\']?(?:[^\\n]*/)?([^/"\'\\n]+)["\']?$', 1
            ) }}
        else ''
    end
{% endmacro %}

{# The name of a script that some code or another script runs: `bash a.sh`, `["python", "a.py"]`, `./a.sh`. #}
{% macro starts_a_script() %}
    {% set folder = '[\'"]?(?:\\$\\(dirname [^)]*\\)|[^\\s;&|,(]*)[\'"]?/' %}
    {% set runner = '(?:(?:\\A|[^\\w.-])(?:bash|sh|zsh|source|python[\\d.]*|node|sys\\.executable)[\'",]*'
        ~ '|(?:\\A|\\n) *\\.) +(?:-[a-lo-z]\\w* +)*+(?:' ~ folder ~ '|[\'"])?' %}
    {% set by_path = '(?:\\A|[\\n;&|]|(?:run|system|call|Popen)\\(\\[?) *[\'"]?(?:\\.|\\$\\(dirname [^)]*\\)|\\$\\w+)'
        ~ '[\'"]?/(?:[\\w./-]*/)?' %}
    {{ return('(?:' ~ runner ~ '|' ~ by_path ~ ')(\\w[\\w.-]*\\.(?:sh|py|[cm]?js))\\b') }}
{% endmacro %}

{# A query of the scripts that the `commands` of real calls run, and of those that these scripts run in turn.
   `written` has the text that file tools wrote: `run_id`, `source`, `idx`, `file_name` and `text`. #}
{% macro own_scripts(commands, written) %}
    {% set handed_on = 'concat_ws(chr(10), inner_script, indirect_script, source_code)' %}
    with writes as (
        select run_id, source, idx, position, printed_name as file_name, printed as text
        from {{ commands }}
        where printed <> ''
        union all
        select run_id, source, idx, 0 as position, file_name, text
        from {{ written }}
        where text <> ''
    ),

    starts as (
        select run_id, source, idx, position, script_name as file_name
        from {{ commands }}
        where script_name <> ''
    ),

    started as ({{ texts_run('writes', 'starts') }}),

    callers as (
        select run_id, source, idx, position, script
        from started
        union all
        select run_id, source, idx, position, {{ handed_on }} as script
        from {{ commands }}
        where inner_script <> '' or indirect_script <> '' or source_code is not null
    ),

    further_starts as (
        select
            run_id, source, idx, position,
            {{ row_for_each(all_matches('script', starts_a_script(), 1)) }} as file_name
        from callers
        where {{ contains_any('script', ['.sh', '.py', 'js']) }}
    ),

    further as ({{ texts_run('writes', 'further_starts') }})

    select * from started
    union all
    select * from further
{% endmacro %}

{# Each text of `writes` as a script, placed at the first of `starts` that follows it. #}
{% macro texts_run(writes, starts) %}
    with events as (
        select *, cast(null as string) as text from {{ starts }}
        union all
        select * from {{ writes }}
    ),

    followed as (
        select
            *,
            min(case when text is null then {{ moment() }} end) over (
                partition by run_id, source, file_name order by idx desc, position desc rows unbounded preceding
            ) as next_run
        from events
    )

    select
        run_id,
        source,
        cast(floor(next_run / 1e7) as bigint) as idx,
        next_run % 1e7 as position,
        case
            when file_name like '%.sh' or not contains(file_name, '.')
                and not {{ matches('text', '\\A#!.*(?:python|node|ruby|perl)') }}
                then text
            else case
                when {{ matches('file_name', '\\.[cm]?[jt]s\\z') }} then 'node'
                when file_name like '%.rb' or file_name like '%.pl' then 'ruby'
                else 'python'
            end || ' <<END_OF_SCRIPT' || chr(10) || text
        end as script
    from followed
    where text is not null and next_run is not null
{% endmacro %}
