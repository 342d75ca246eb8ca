{# The files that a call of a tool other than the shell touches, as in shell_files.

   Where the log lists none, an `edit` or `read` tool's input is its file. #}
{% macro tool_files() %}
    {% set input = "case when tool_input <> ''"
        ~ " and not contains(tool_input, chr(10)) and tool_input not like '{%' then tool_input end" %}
    {% set action = "case tool_kind when 'edit' then 'modify' else 'read' end" %}
    case
        when {{ size_of('files') }} > 1 or {{ size_of('files') }} = 1 and file_repo_path is null then files
        when tool_kind in ('edit', 'read') then {{ list_of([struct_of({
            'path': 'coalesce(file_repo_path, ' ~ input ~ ", '$')",
            'action': 'coalesce((' ~ element('files', 1) ~ ').action, ' ~ action ~ ')',
        })]) }}
    end
{% endmacro %}
