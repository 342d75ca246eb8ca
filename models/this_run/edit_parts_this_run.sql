{% set new_keys = keys_of_new_text() + [
    'new', 'new_source', 'replacement', 'ReplacementContent', 'insert_text', 'code_edit',
] %}
{% set old_keys = ['old_string', 'oldString', 'old_str', 'old_text', 'oldText', 'old', 'TargetContent'] %}
{% set quoted = "'((?:[^']+|'\"'\"')*+)'" %}
{% set syntax = '(?:\\A\\^|\\$\\z|\\\\[()])' %}
{% set replacing = '\\.(?:replace|replaceAll|g?sub!?)\\(' %}

with tool_calls as (
    select
        run_id,
        source,
        idx,
        tool_args,
        {{ json_field('tool_args', ['action']) }} as typed,
        case
            when {{ contains_any('tool_args', ['*** ', '@@']) }}
                then {{ stacked(json_strings('tool_args', ['input', 'patch', 'patchText', 'patch_text', 'diff'])) }}
        end as patch
    from {{ ref('steps_this_run') }}
    where tool_kind = 'edit'
),

commands as (
    select * from {{ ref('edit_commands_this_run') }}
),

patches as (
    select
        run_id,
        source,
        idx,
        cast(0 as double) as position,
        patch
    from tool_calls
    where patch is not null
    union all
    -- A shell call may hold a patch that the log reports as a tool's, and a script holds it as a string.
    select
        run_id,
        source,
        idx,
        cast(0 as double) as position,
        case
            when contains(tool_input, {{ literal('Begin Patch\\n') }}) then {{ unescaped('tool_input') }}
            else tool_input
        end as patch
    from {{ ref('steps_this_run') }}
    where tool_kind = 'shell' and {{ size_of('files') }} > 0 and contains(tool_input, '*** Begin Patch')
    union all
    -- What `preflight try` saw change in the workspace, which the call itself may not show.
    select
        run_id,
        source,
        idx,
        cast(0 as double) as position,
        workspace_patch as patch
    from {{ ref('calls_this_run') }}
    where workspace_patch is not null
    union all
    select
        run_id,
        source,
        idx,
        position,
        coalesce(code, printed) as patch
    from commands
    where {{ is_one_of('program', patchers()) }} and coalesce(code, printed) is not null
),

patched_files as (
    select
        run_id,
        source,
        idx,
        position,
        {{ row_for_each(parts_of_patch('patch')) }} as part
    from patches
),

instructions as (
    select
        run_id,
        source,
        idx,
        position,
        {{ row_for_each(all_matches('instructions', sed_instruction())) }} as instruction
    from commands
    where instructions is not null
),

addressed as (
    select
        *,
        nullif({{ first_match(
            first_match('instruction', sed_instruction(), 1), '\\A/\\^?((?:[^/\\\\]+|\\\\.)*+)', 1
        ) }}, '') as address,
        {{ first_match('instruction', sed_instruction(), 2) }} as deed
    from instructions
),

-- An escaped delimiter is set aside while the two halves of a substitution are told apart.
halves as (
    select
        *,
        substring(deed, 2, 1) as mark,
        replace(deed, {{ literal('\\') }} || substring(deed, 2, 1), chr(2)) as marked
    from addressed
    where deed like 's%'
),

substitutions as (
    select
        *,
        replace({{ replace_matches('split_part(marked, mark, 2)', syntax) }}, chr(2), mark) as sought,
        replace(split_part(marked, mark, 3), chr(2), mark) as put
    from halves
)

select
    run_id,
    source,
    idx,
    cast(0 as double) as position,
    '' as file_name,
    coalesce(
        {{ stacked(only(json_strings('tool_args', new_keys), 'given', "given <> ''")) }},
        nullif({{ first_match('typed', '(?:--(?:new_str|file_text)|\\Ainsert|\\Aedit \'[^\']*\') ' ~ quoted, 1) }}, ''),
        case when {{ matches('tool_args', '"(?:' ~ new_keys | join('|') ~ ')": ?""') }} then '' end
    ) as new_text,
    coalesce(
        {{ stacked(json_strings('tool_args', old_keys)) }},
        nullif({{ first_match('typed', '(?:--old_str|\\Aedit) ' ~ quoted, 1) }}, '')
    ) as old_text
from tool_calls
where patch is null
union all
select
    run_id,
    source,
    idx,
    position,
    case when part not like '@@%' then trim({{ first_match('part', '\\A[^\\t\\r\\n]*') }}) else '' end as file_name,
    {{ joined(all_matches('part', '\\n\\+(.*)', 1), '\n') }} as new_text,
    {{ joined(all_matches('part', '\\n-(.*)', 1), '\n') }} as old_text
from patched_files
where {{ matches('part', '\\n[+-]') }}
union all
select
    run_id,
    source,
    idx,
    position,
    '' as file_name,
    printed as new_text,
    null as old_text
from commands
where printed is not null
union all
select
    run_id,
    source,
    idx,
    position,
    '' as file_name,
    {{ literals_after('code', [
        replacing ~ '\\s*(?:' ~ string_literal() ~ '|/[^\\n]*?/\\w*|\\w+)\\s*,', '\\.(?:write|write_text)\\(',
        '(?:File\\.write|(?:write|append)File(?:Sync)?)\\([^,\\n]*,',
        '\\b(?:new\\w*|\\w*_new|after|replacement|contents?|text|code|src|body) *\\+?=',
    ]) }} as new_text,
    {{ literals_after('code', [replacing, '\\b(?:old\\w*|\\w*_old|before|needle) *=']) }} as old_text
from commands
where code is not null and instructions is null and not {{ is_one_of('program', patchers()) }}
union all
-- What a substitution keeps (`&`, a group, or the line that an empty pattern stands in) is shown as what it sought.
select
    run_id,
    source,
    idx,
    position,
    '' as file_name,
    {{ unescaped('case when sought = \'\' then put || coalesce(address, \'\') else replace('
        ~ replace_matches('put', '(\\A|[^\\\\])(?:&|\\\\1)', '\\1\x02') ~ ', chr(2), sought) end') }} as new_text,
    {{ unescaped("case when sought in ('', '.*') then address else sought end") }} as old_text
from substitutions
union all
select
    run_id,
    source,
    idx,
    position,
    '' as file_name,
    {{ unescaped(replace_matches('deed', '\\A.(?:\\\\\\n?| )?')) }} as new_text,
    case when left(deed, 1) in ('c', 'd') then {{ unescaped('address') }} else '' end as old_text
from addressed
where deed not like 's%'
