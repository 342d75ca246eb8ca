{# What a program is given, where no rule says what it does with it: any word that may be a path may be its input. #}
{% macro used_paths() %}
    {% set decoration = '\\A(?:[-\\w]+=)?(?:@|file://|[\\w@^~.-]*:|-[a-zA-Z](/))?' %}
    {% set given = each(
        only(
            first_items(split_on(without_exclusions('written'), ' '), 100),
            'word', matches('word', '[/._$*]|[a-z]-[a-z]')
        ),
        'word', replace_matches('word', decoration, '\\1')
    ) %}
    case
        when {{ only_looks_or_names() }} then null
        when {{ is_one_of('program', file_readers()) }}
            then case when written like 'xargs %' then {{ list_of(["'$'"]) }} end
        when written like 'xargs %' then flatten({{ list_of([given, list_of(["'$'"])]) }})
        when {{ is_one_of('program', file_searchers()) }} and program <> 'perl' then flatten({{ list_of([
            only(list_of(["'.'"]), 'word', size_of('paths')
                ~ " = 0 and not is_filter and program not in ('sed', 'awk', 'jq')"),
            all_matches('command', ' (?:-f|-g|--glob|--include)[ =]([^! ][^ ]*)', 1),
        ]) }})
        when program in ('mv', 'cp', 'ln', 'install') and not {{ names_target_folder() }}
            then {{ first_items('paths', 'greatest(' ~ size_of('paths') ~ ' - 1, 0)') }}
        -- A runner that is given nothing takes its input from the folder that it is in.
        when (program in ('make', 'just') or purpose = 'test') and {{ size_of(given) }} = 0 then {{ list_of(["'.'"]) }}
        else {{ only(given, 'word', "word not like '-%'") }}
    end
{% endmacro %}


{# A command's text less the paths that it is told to leave out. #}
{% macro without_exclusions(text) %}
    {{ replace_matches(text, '(?: --(?:ignore|exclude|deselect)(?:-(?:glob|dir|pattern))?[ =]'
        ~ '| (?:-not|\\\\?!) -i?(?:path|name) )[^\\s;|&]+| -i?(?:path|name) [^ ]+ -prune') }}
{% endmacro %}


{# Takes a file's name without opening the file. #}
{% macro only_looks_or_names() %}
    (
        {{ is_one_of('program', file_listers() ~ '
            cd pushd popd echo printf test [ [[ mkdir rm rmdir unlink touch truncate tee chmod chown chgrp which type
            realpath readlink dirname basename df fd locate sleep pwd
        ') }}
        or program = 'git' and not {{ matches('plain',
            '\\Agit (?:apply|am|show|diff|grep|blame|cat-file|hash-object'
            ~ '|clone|fetch|pull|checkout|restore|archive)(?: |\\z)'
            ~ '|\\Agit log (?:.* )?(?:-p|-u|--patch)(?: |\\z)') }}
    )
{% endmacro %}


{# The script or program that a command runs, if it is a file of the task's and no program that everyone has. #}
{% macro script_run() %}
    case
        when script is not null then {{ list_of(['script']) }}
        when contains(program, '.') or contains(written, '/local/bin/') and {{ matches('program', '[_-]') }}
            then {{ list_of(["coalesce(nullif(" ~ first_match('written', '(?:\\A| )(/[^ ]*bin/[^ ]+)', 1) ~ ", ''), program)"]) }}
    end
{% endmacro %}
