{# The files that a row of int_commands touches: a list of `path`, as written, and `action`.

   An action is `read`, `list`, `write` (the whole file), `modify`, `capture` (a program's output) or `delete`.
   A path of '$' stands for one that cannot be told. #}

{% macro shell_files() %}
    {% set named = 'case when ' ~ size_of('paths') ~ " > 0 and written not like 'xargs %' then paths else "
        ~ list_of(["'$'"]) ~ ' end' %}
    {% set git_paths = only(split_on(replace_matches('command', '\\A(?:.* --(?: |\\z)|.*? (?:rm|mv|restore) )'), ' '),
        'word', "word not like '-%'") %}
    {% set by_program %}
        case
            when {{ edits_in_place() }} then {{ as_files(named, "'modify'") }}
            when program in ('rm', 'rmdir', 'unlink', 'shred') then {{ as_files(named, "'delete'") }}
            when program in ('mv', 'cp', 'ln', 'install') then {{ copied_files() }}
            when program in ('touch', 'truncate') then {{ as_files(named, "'write'") }}
            when program = 'tee' then case
                when not edits then {{ as_files('paths', "'capture'") }}
                when {{ has_option('-a --append') }} then {{ as_files('paths', "'modify'") }}
                else {{ as_files('paths', "'write'") }}
            end
            when program in ('patch', 'apply_patch', 'applypatch') or program = 'git' and purpose = 'edit'
                then {{ patched_files() }}
            when program = 'git' then case
                when {{ runs_any({'git': ['rm']}) }} and not {{ has_option('--cached') }}
                    then {{ as_files(git_paths, "'delete'") }}
                when {{ runs_any({'git': ['mv']}) }}
                    then {{ as_files(git_paths, "case when path_number = 1 then 'delete' else 'write' end") }}
                when {{ runs_any({'git': ['restore']}) }} and not {{ has_option('--staged') }}
                    or {{ matches('command', ' checkout (?:.* )?-- ') }}
                    then {{ as_files(git_paths, "'modify'") }}
            end
            when program = 'find' and {{ has_option('-delete') }} then {{ as_files(list_of(["'$'"]), "'delete'") }}
            when program = 'dd' then {{ as_files(all_matches('command', ' of=([^ ]+)', 1), "'capture'") }}
            when purpose = 'setup' and program in ('curl', 'wget')
                then {{ as_files(all_matches('command',
                    '\\A(?:curl .*-[a-zA-Z]*o|curl .*--output|wget .*-[a-z]*O) ([^ ]+)', 1), "'capture'") }}
            when code is not null then {{ coded_files() }}
            when {{ is_one_of('program', file_listers()) }} then {{ as_files('paths', "'list'") }}
            else {{ as_files('paths', "'read'") }}
        end
    {% endset %}
    {% set by_redirect = each(
        only('redirects', 'redirect', "redirect.target <> '' and not contains(substring(redirect.operator, 2), '&')"),
        'redirect',
        struct_of({'path': 'redirect.target', 'action': "case
            when redirect.operator = '<' then 'read'
            when not edits then 'capture'
            when redirect.operator like '%>>' then 'modify'
            else 'write'
        end"})
    ) %}
    flatten({{ list_of([
        'coalesce(' ~ by_program ~ ', ' ~ typed(list_of([]), 'struct(path varchar, action varchar)[]') ~ ')',
            by_redirect
    ]) }})
{% endmacro %}


{% macro as_files(paths, action, path='path') %}
    {{ each(paths, 'path', struct_of({'path': path, 'action': action}),
        'path_number' if 'path_number' in action ~ path) }}
{% endmacro %}


{# The last operand is the destination: a folder, if it ends in a slash or there are several sources. #}
{% macro copied_files() %}
    {% set last = element('paths', -1) %}
    {% set sources = each('paths', 'path', 'case when path_number < ' ~ size_of('paths') ~ ' then path end',
        'path_number') %}
    {% set sources = only(sources, 'path', 'path is not null') %}
    {% set destination %}
        case
            when {{ size_of('paths') }} > 2 or {{ matches(last, '(?:/|(?:\\A|/)\\.\\.?)\\z') }}
                then {{ last }} || '/' || {{ first_match('path', '([^/]*)/?\\z', 1) }}
            else {{ last }}
        end
    {% endset %}
    case
        when {{ size_of('paths') }} < 2 or written like 'xargs %' or {{ has_option('-t --target-directory') }}
            then {{ as_files(list_of(["'$'"]), "'write'") }}
        else flatten({{ list_of([
            as_files(sources, "case program when 'mv' then 'delete' when 'ln' then 'list' else 'read' end"),
            as_files(sources, "'write'", destination),
        ]) }})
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


{# What inline code opens, writes or removes. Only a name that stands in the call itself can be told. #}
{% macro coded_files() %}
    {% set name = '\\s*[\'"][^\'"\\n]+[\'"]\\s*[,)]' %}
    {% set removes = '\\b(?:os\\.(?:remove|unlink)|rmtree|unlinkSync|rmSync)\\(' %}
    {% set moves = '\\b(?:shutil\\.(?:move|copy\\w*)|os\\.(?:rename|replace)|renameSync)\\(' %}
    {% set calls = [
        '\\bPath\\(' ~ name ~ '\\.(?:write_text|write_bytes|read_text|unlink)\\(',
        '(?:' ~ code_that_writes() ~ '|' ~ removes ~ ')(?:' ~ name ~ ')?', moves, '\\.unlink\\(',
        '\\b(?:open|readFileSync)\\(' ~ name,
    ] %}
    {{ as_files(
        all_matches('code', calls | join('|')),
        "case when " ~ matches('path', removes ~ '|\\.unlink\\(') ~ " then 'delete' when "
            ~ matches('path', code_that_writes() ~ '|' ~ moves) ~ " then 'modify' else 'read' end",
        "coalesce(nullif("
            ~ first_match('path',
            '\\A(?:Path|open|[\\w.]*(?:File|Sync|remove|unlink|rmtree|save\\w*|to_\\w+))\\(\\s*[\'"]([^\'"\\n]+)[\'"]\\s*[,)]', 1) ~ ", ''), '$')"
    ) }}
{% endmacro %}
