{# One row for each simple command in some scripts, as a line of words. described_commands.sql names its parts.

   A command may hold further scripts (`bash -c '…'`, `$(…)`, `find -exec`) or name commands for another program to run,
   and those are read in turn, to a depth of two. Each depth is read several times by the next, so the caller stores it:
   Spark would plan and run a view again for each reading. `key` is the columns that name a script. #}

{# The commands of `scripts`, a relation with the `key` columns and `script`. #}
{% macro outer_commands(scripts, key) %}
    -- The reader uses control characters as marks, so a script may hold none of its own.
    with outer_scripts as (
        select
            {{ key | join(', ') }},
            false as is_indirect,
            case
                when {{ contains_any('script', '\r\x01\x02\x03\x0b') }}
                    then {{ replace_matches("replace(script, chr(13), '')", '[\\x01-\\x03\\x0b]', ' ') }}
                else script
            end as script
        from {{ scripts }}
    ),

    {{ commands_of('outer_scripts', key | join(', '), depth=0) }}
{% endmacro %}


{# The commands inside the `outer` ones. With `written`, also those of scripts that a run wrote: see own_scripts.sql. #}
{% macro inner_commands(outer, key, written=none) %}
    with inner_scripts as ({{ scripts_within(outer, key | join(', '), written) }}),

    {{ commands_of('inner_scripts', key | join(', '), depth=1) }}
{% endmacro %}


{# The commands of all three depths. #}
{% macro split_commands(outer, inner, key) %}
    {% set key = key | join(', ') %}
    with innermost_commands as (
        with innermost_scripts as ({{ scripts_within(inner, key) }}),

        {{ commands_of('innermost_scripts', key, depth=2) }}
    )

    {% for commands in [outer, inner, 'innermost_commands'] %}
        select
            {{ key }}, position, is_indirect, opening, text_before, text_after, redirect_words, prefix, bare_line,
            fed_text, unread
        from {{ commands }}
        {{ 'union all' if not loop.last }}
    {% endfor %}
{% endmacro %}


{# The scripts one level down from some commands: those that they run, and those that they only name. #}
{% macro scripts_within(commands, key, written=none) %}
    with in_code as ({{ commands_in_code(commands, key) }}),

    {% if written %}
        own_scripts as ({{ own_scripts(commands, written) }}),
    {% endif %}

    named as (
        select {{ key }}, position, indirect_script as script
        from {{ commands }}
        where indirect_script <> ''
        union all
        select * from in_code
        {% if written %}
            union all
            select * from own_scripts
        {% endif %}
    )

    select {{ key }}, position, 0 as numbered_from, is_indirect, inner_script as script
    from {{ commands }}
    where inner_script <> ''
    union all
    select
        {{ key }}, position, 500 as numbered_from, true as is_indirect,
        replace({{ joined(sorted_list("nullif(script, '')"), '\n') }}, chr(13), '') as script
    from named
    group by {{ key }}, position
    -- Sorting packs these scattered rows into full batches, and DuckDB compiles a lambda's patterns for each batch.
    order by position
{% endmacro %}
