{# Is there to change files. #}
{% macro is_edit() %}
    (
        {{ runs_any(['apply_patch', 'applypatch', 'patch', 'git apply', 'sponge', 'set-content', 'add-content']) }}
        or edits_in_place
        or program in ('cat', 'echo', 'printf')
            and {{ any_item('outputs', 'path', 'not ' ~ is_log_file('path') ~ " or program <> 'cat'") }}
        or program = 'touch' and {{ any_item('paths', 'path', is_source_file('path')) }}
        or program = 'tee' and {{ any_item('paths', 'path', "path not like '/dev/%' and " ~ tee_writes('path')) }}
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
        or writes_in_code
        -- Code that was clipped before it wrote back the file that it read and changed.
        or code like '%…%' and {{ matches('code', '(?s)(?:read_text|\\.read|readFileSync)\\(.*\\.replace\\(.*…\\s*\\z') }}
    )
{% endmacro %}


{# The files that a command's redirects write. #}
{% macro redirected_outputs() %}
    {{ each(
        only('redirects', 'redirect', matches("redirect.operator || redirect.target", '\\A[\\d&]?>[>|]?[^&>|]')
            ~ " and redirect.target not like '/dev/%'"),
        'redirect', 'redirect.target'
    ) }}
{% endmacro %}
