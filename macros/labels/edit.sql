{# Is there to change files. #}
{% macro is_edit() %}
    (
        {{ runs_any(['apply_patch', 'applypatch', 'patch', 'git apply', 'sponge']) }}
        or {{ edits_in_place() }}
        or program in ('cat', 'echo', 'printf')
            and {{ any_item('outputs', 'path', 'not ' ~ is_log_file('path') ~ " or program <> 'cat'") }}
        or program = 'touch' and {{ any_item('paths', 'path', is_source_file('path')) }}
        or program = 'tee' and {{ any_item('paths', 'path', "path not like '/dev/%' and " ~ tee_writes('path')) }}
    )
{% endmacro %}


{% macro edits_in_place() %}
    (
        program in ('sed', 'gsed') and {{ matches('command', ' (?:-[Ernsz]*i|--in-place)') }}
        or program in ('perl', 'ruby') and {{ matches('command', ' -[0-9plna]*i') }}
        or program in ('awk', 'gawk') and contains(command, ' -i inplace')
        or program = 'yq' and {{ has_option('-i --inplace') }}
    )
{% endmacro %}


{# Text that the agent wrote goes into any file; a program's output is only captured, unless it goes into source. #}
{% macro tee_writes(path) %}
    (coalesce(piped_from, 'cat') in ('cat', 'echo', 'printf') and not {{ is_log_file(path) }}
        or {{ is_source_file(path) }})
{% endmacro %}


{# Does something else, and changes a file on the way. #}
{% macro also_edits() %}
    (
        {{ any_item('outputs', 'path', is_source_file('path')) }}
        or {{ size_of('outputs') }} > 0 and {{ runs_git('show') }} and contains(command, ':')
        or code is not null and program <> 'git' and {{ matches('code', code_that_writes()) }}
        -- Code that was clipped before it wrote back the file that it read and changed.
        or code like '%…%' and {{ matches('code', '(?s)(?:read_text|\\.read|readFileSync)\\(.*\\.replace\\(.*…\\s*\\z') }}
    )
{% endmacro %}


{% macro code_that_writes() %}
    {{ return([
        '\\bopen\\([^\\n]{0,200}?,\\s*(?:mode\\s*=\\s*)?[\'"](?:[wax][bt+]{0,2}|rb?\\+b?|>>?)[\'"]',
        '\\.open\\([\'"][wa]b?[\'"]', '\\.write_(?:text|bytes)\\(', 'inplace\\s*=\\s*True[^\\n]*\\n?[^\\n]*print',
        '\\.(?:save|savez|savefig|savetxt|imwrite|save_pretrained)\\(',
        '\\.to_(?:csv|json|parquet|excel|pickle|netcdf)\\(\\s*[^\\s)i]',
        '\\b(?:writeFile|appendFile|writeTextFile)(?:Sync)?\\(', '\\bcreateWriteStream\\(', '\\bBun\\.write\\(',
        '\\b(?:File|IO)\\.write\\b', '\\bfile_put_contents\\(', '\\b(?:write\\.csv|write\\.table|saveRDS|ggsave)\\(',
        '\\bwriteLines\\([^\\n]*,',
    ] | join('|')) }}
{% endmacro %}


{# The files that a command's redirects write. #}
{% macro redirected_outputs() %}
    {{ each(
        only('redirects', 'redirect', matches("redirect.operator || redirect.target", '\\A[\\d&]?>[>|]?[^&>|]')
            ~ " and redirect.target not like '/dev/%'"),
        'redirect', 'redirect.target'
    ) }}
{% endmacro %}
