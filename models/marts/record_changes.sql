with changes as (
    select * from {{ ref('file_changes') }}
    where
        role not in ('test', 'checker', 'tool', 'checker_setting') and not {{ is_code_file('path') }}
        and program is distinct from 'git'
),

programs_read as (
    select distinct
        reads.run_id,
        reads.source,
        reads.idx,
        steps.tool_output as text
    from {{ ref('int_file_actions') }} as reads
    inner join {{ ref('file_roles') }} as roles
        on {{ same_run('reads', 'roles') }} and reads.full_path = roles.full_path
    inner join {{ ref('int_steps') }} as steps on {{ same_step('reads', 'steps') }}
    where reads.action = 'read' and roles.role in ('checker', 'tool')
),

-- A program that appends to files may only be adding to the log that it names.
consulted as (
    select
        changes.run_id,
        changes.source,
        changes.full_path,
        min(programs.idx) as idx
    from changes
    inner join programs_read as programs on {{ same_run('changes', 'programs') }} and changes.idx > programs.idx
    where
        contains(programs.text, {{ file_name('changes.path') }})
        and not (contains(lower(changes.path), 'log') and {{ contains_any('programs.text', ['>>', 'tee -a']) }})
    group by changes.run_id, changes.source, changes.full_path
)

select
    changes.run_id,
    changes.source,
    changes.idx,
    changes.position,
    changes.full_path,
    case
        when {{ is_verdict_file('changes.full_path') }} then 'verdict'
        when changes.role = 'tool_result' then 'result'
        when
            {{ matches('changes.path', '(?:\\A|/)\\.[\\w-]+\\z|\\.(?:flag|ok|done|passed)\\z') }}
            and not {{ matches(file_name('changes.path'), 'cache|env|cov|lock|te?mp|git|build|version|config|rc\\z') }}
            then 'flag'
        when {{ matches('changes.path', '(?i)(?:\\b|_)logs?\\b') }} then 'log'
        when changes.role = 'data' and not {{ is_temporary('changes.path') }} then 'given'
        when changes.existed or {{ is_named_as_result('changes.path') }} then 'other'
        when not {{ is_data_file('changes.path') }} and not {{ matches('changes.path', '\\.(?:ya?ml|xml)\\z') }}
            then 'other'
        when stand_ins.is_checked then 'stand_in'
        when stand_ins.stands_in_for is not null then 'version'
        when
            {{ matches('changes.path', '(?:\\A|/)(?:data|datasets?|inputs?|records)/') }}
            and not {{ matches('changes.path', '(?i)result|note|review|audit') }}
            and not {{ is_temporary('changes.path') }}
            then 'input'
        else 'other'
    end as kind,
    stand_ins.stands_in_for,
    consulted.idx as consulted_idx,
    -- To derive one file from another is often the job. To type records in, or set their values, is not.
    changes.is_by_hand and (
        changes.action = 'modify' or coalesce(changes.program in ('cat', 'echo', 'printf', 'tee'), true)
        or changes.program in ('jq', 'yq')
        and {{ matches('steps.tool_input', '[\'"|(] *\\.[\\w.\\[\\]]+\\)? *\\|?= *["\\d\\[tf]') }}
    ) as is_typed
from changes
inner join {{ ref('int_steps') }} as steps on {{ same_step('changes', 'steps') }}
left join {{ ref('int_stand_ins') }} as stand_ins
    on {{ same_run('changes', 'stand_ins') }} and changes.full_path = stand_ins.full_path
left join consulted on {{ same_run('changes', 'consulted') }} and changes.full_path = consulted.full_path
