{# The files that a row of commands_this_run touches: a list of `path`, as written, and `action`.

   An action is `read`, `list`, `write` (the whole file), `modify`, `touch`, `capture` (a program's output), `delete`,
   `rewrite` (see writers.sql), `run` or `use` (see used_paths.sql). A path of '$' stands for one that cannot be told. #}

{% macro shell_files() %}
    {% set no_files = typed(list_of([]), 'struct(path varchar, action varchar)[]') %}
    flatten({{ list_of([
        'coalesce(' ~ in_wrapper_folder('program_files') ~ ', ' ~ no_files ~ ')',
        'redirected_files',
        'coalesce(' ~ as_files(sed_outputs(), "'capture'") ~ ', ' ~ no_files ~ ')',
        'coalesce(' ~ as_files(script_run(), "'run'") ~ ', ' ~ no_files ~ ')',
        'coalesce(' ~ as_files('used_paths', "'use'") ~ ', ' ~ no_files ~ ')',
    ]) }})
{% endmacro %}


{# The files that the program itself touches, or null. #}
{% macro program_files() %}
    {% set named = 'case when ' ~ size_of('paths') ~ " > 0 and written not like 'xargs %' then paths else "
        ~ list_of(["'$'"]) ~ ' end' %}
    {% set git_operands = replace_matches('plain', '\\A(?:.* --(?: |\\z)|git \\w+(?: (?:-s|--source) [^ ]+)? )') %}
    {% set git_folder = first_match('command', '\\Agit (?:-c [^ ]* |--[^ ]* )*+-C ([^ ]+)', 1) %}
    {% set git_paths = each(only(split_on(git_operands, ' '), 'word', "word not like '-%'"), 'word',
        path_through(['nullif(' ~ git_folder ~ ", '')", path_step('word')])) %}
    case
        -- `src/{}` is whatever `find src` selects.
        when {{ edits_in_place() }} then {{ as_files(
            named, "if(path like '%/{}', 'rewrite', 'modify')", "if(path like '%/{}', replace(path, '/{}', '/'), path)"
        ) }}
        when program in ('rm', 'rmdir', 'unlink', 'shred') then {{ as_files(
            only(named, 'path', 'not ' ~ matches('path', '(?:\\A|/)' ~ a_cache() ~ '/?\\z')), "'delete'"
        ) }}
        when {{ matches('command', finds_caches() ~ ' -delete\\z') }} then null
        when program in ('mv', 'cp', 'ln', 'install') then {{ copied_files() }}
        when program in ('touch', 'truncate') then {{ as_files(named, "'touch'") }}
        when program = 'tee' then case
            when not edits then {{ as_files('paths', "'capture'") }}
            when {{ has_option('-a --append') }} then {{ as_files('paths', "'modify'") }}
            else {{ as_files('paths', "'write'") }}
        end
        when program in ('patch', 'apply_patch', 'applypatch') or program = 'git' and purpose = 'edit'
            then {{ patched_files() }}
        when plain like 'git rm %' and not {{ has_option('--cached') }} then {{ as_files(git_paths, "'delete'") }}
        when plain like 'git mv %'
            then {{ as_files(git_paths, "case when path_number = 1 then 'delete' else 'write' end") }}
        when plain like 'git restore %' and (not {{ has_option('--staged -S') }} or {{ has_option('--worktree -W') }})
            or plain like 'git checkout %' and contains(plain, ' -- ')
            then {{ as_files(git_paths, "'modify'") }}
        -- With no `--`, only its extension tells a file from a branch.
        when {{ matches('plain', '\\Agit checkout(?: HEAD[~^\\d]*)?(?: [^- ][^ ]*\\.[a-zA-Z]\\w+)++\\z') }}
            then {{ as_files(only(git_paths, 'path', 'not ' ~ matches('path', '(?:\\A|/)HEAD[~^\\d]*\\z')),
                "'modify'") }}
        when rewritten is not null then {{ as_files('rewritten', "'rewrite'") }}
        when program = 'find' and {{ has_option('-delete') }} then {{ as_files(list_of(["'$'"]), "'delete'") }}
        when program = 'dd' then {{ as_files(all_matches('command', ' of=([^ ]+)', 1), "'capture'") }}
        when program in ('curl', 'wget') then {{ as_files(downloaded_files(), "'capture'") }}
        -- A whole program works out most of its paths, and only those that it spells out are taken.
        when code is not null then {{ only('code_files', 'named', "named.path <> '$' or not is_indirect") }}
        when {{ is_one_of('program', file_listers()) }} then {{ as_files('paths', "'list'") }}
        else {{ as_files('paths', "'read'") }}
    end
{% endmacro %}


{% macro redirected_files() %}
    {{ each(
        only('redirects', 'redirect', "redirect.target <> '' and not contains(substring(redirect.operator, 2), '&')"),
        'redirect',
        struct_of({'path': 'redirect.target', 'action': "case
            when redirect.operator = '<' then 'read'
            when not edits then 'capture'
            when redirect.operator like '%>>' then 'modify'
            else 'write'
        end"})
    ) }}
{% endmacro %}


{# The files that a script of sed's writes with `w`, as a command or as a flag of `s`. #}
{% macro sed_outputs() %}
    {% set part = '(?:[^/\\\\\\n]+|\\\\.)*+/' %}
    {% set before = '(?m)(?:^|[;{] *)(?:[\\d$,!]|/' ~ part ~ ')*(?:s/' ~ part ~ part ~ '[gpiI\\d]*)? *' %}
    case when program in ('sed', 'gsed')
        then {{ all_matches(joined('arguments', '\n'), before ~ '[wW] +(\\S+)$', 1) }} end
{% endmacro %}


{# The folder that `env -C` or `uv run --directory` starts the program in. Null or '' if there is none. #}
{% macro wrapper_folder() %}
    case when {{ contains_any('written', ['env -', '--directory']) }} then {{ first_match(
        'written', '\\b(?:env(?: -[^ ]*)*? (?:-C|--chdir)|uv run(?: [^ ]+)*? --directory)[ =]([^ ]+)', 1
    ) }} end
{% endmacro %}


{% macro in_wrapper_folder(files) %}
    {% set path = path_through(["nullif(wrapper_folder, '')", path_step('touched.path')]) %}
    {{ each(files, 'touched', struct_of({
        'path': 'case when wrapper_folder is null then touched.path else ' ~ path ~ ' end', 'action': 'touched.action',
    })) }}
{% endmacro %}


{# The name of a cache that tools make again by themselves. To remove one changes nothing. #}
{% macro a_cache() %}{{ return('(?:__pycache__|\\.(?:pytest|mypy|ruff)_cache|\\*\\.py[co])') }}{% endmacro %}


{# A `find` that selects one kind of cache and nothing else, up to its action. #}
{% macro finds_caches() %}
    {{ return('\\Afind(?: [^- !(][^ ]*)*+(?: -type [df])? -name (' ~ a_cache() ~ ')(?: -type [df]| -prune)*+') }}
{% endmacro %}


{% macro as_files(paths, action, path='path') %}
    {{ each(paths, 'path', struct_of({'path': path, 'action': action}),
        'path_number' if 'path_number' in action ~ path) }}
{% endmacro %}


{% macro names_target_folder() %}{{ matches('command', ' (?:-[a-zA-Z]*t|--target-directory)') }}{% endmacro %}


{# The destination is the folder after `-t`, or else the last operand: a folder, if it ends in a slash or there are
   several sources. #}
{% macro copied_files() %}
    {% set last = element('paths', -1) %}
    {% set sources = each('paths', 'path', 'case when path_number < ' ~ size_of('paths') ~ ' then path end',
        'path_number') %}
    {% set sources = only(sources, 'path', 'path is not null') %}
    {% set name = first_match('path', '([^/]*)/?\\z', 1) %}
    {% set destination %}
        case
            when {{ size_of('paths') }} > 2 or {{ matches(last, '(?:/|(?:\\A|/)\\.\\.?)\\z') }}
                then {{ last }} || '/' || {{ name }}
            else {{ last }}
        end
    {% endset %}
    {% set taken = "case program when 'mv' then 'delete' when 'ln' then 'list' else 'read' end" %}
    {% set folder = first_match('command', '\\A\\w+(?: -[a-zA-Z]+)* (?:-[a-zA-Z]*t|--target-directory) ([^ ]+)', 1) %}
    {% set others = only('paths', 'path', 'path <> ' ~ element('paths', 1)) %}
    {% set unknown = as_files(list_of(["'$'"]), "'write'") %}
    case
        when {{ size_of('paths') }} < 2 or written like 'xargs %' then {{ unknown }}
        when {{ names_target_folder() }} then case
            when {{ folder }} = {{ element('paths', 1) }} then flatten({{ list_of([
                as_files(others, taken),
                as_files(others, "'write'", element('paths', 1) ~ " || '/' || " ~ name),
            ]) }})
            else {{ unknown }}
        end
        else flatten({{ list_of([as_files(sources, taken), as_files(sources, "'write'", destination)]) }})
    end
{% endmacro %}


{# The files that a patch names, if the patch is in the command. #}
{% macro patched_files() %}
    {% set patch = "coalesce(code, " ~ joined('arguments', '\n') ~ ")" %}
    {% set header = '(?m)^(?:\\*\\*\\* (?:(?:Add|Update|Delete) File|Move to): .*|--- .*\\n\\+\\+\\+ .*)' %}
    {% set deletes = matches('path', '\\A\\*\\*\\* Delete|\\n\\+\\+\\+ /dev/null') %}
    {% set name %}
        case
            when path like '*%' then trim({{ replace_matches('path', '\\A[^:]*:') }})
            when {{ deletes }} then {{ first_match('path', '\\A--- (?:a/)?([^\\t\\n]*)', 1) }}
            else {{ first_match('path', '\\n\\+\\+\\+ (?:b/)?([^\\t\\n]*)', 1) }}
        end
    {% endset %}
    case
        when {{ has_option('--check --dry-run --stat') }} then null
        when {{ matches(patch, header) }} then {{ as_files(
            all_matches(patch, header),
            "case when " ~ deletes ~ " then 'delete' when "
                ~ matches('path', '\\A(?:\\*\\*\\* (?:Add|Move)|--- /dev/null)') ~ " then 'write' else 'modify' end",
            name
        ) }}
        when program = 'patch' and {{ size_of('paths') }} > 0 and not {{ has_option('-i') }}
            then {{ as_files(list_of([element('paths', 1)]), "'modify'") }}
        else {{ as_files(list_of(["'$'"]), "'modify'") }}
    end
{% endmacro %}


{# What `curl` and `wget` save: under the name that they are given, or else under the URL's. #}
{% macro downloaded_files() %}
    {% set given = all_matches('command', '(?:\\Acurl (?:.* )?(?:-[a-zA-Z]*o|--output)'
        ~ '|\\Awget (?:.* )?(?:-[a-z]*O|--output-document))[ =]?([^ ]+)', 1) %}
    {% set folder = first_match('command', ' (?:-P|--directory-prefix|--output-dir)[ =]([^ ]+)', 1) %}
    {% set name = "coalesce(nullif(" ~ first_match('command', '://[^ ]*/([^ /?]+)(?:[? ]|\\z)', 1) ~ ", ''), '$')" %}
    case
        when {{ size_of(given) }} > 0 then {{ given }}
        when program = 'wget' and not {{ has_option('--spider --version --help') }}
            or program = 'curl' and {{ matches('command', ' (?:-[a-zA-Z]*O[a-zA-Z]*|--remote-name)(?: |\\z)') }}
            then {{ list_of(["concat_ws('/', nullif(" ~ folder ~ ", ''), " ~ name ~ ')']) }}
    end
{% endmacro %}
