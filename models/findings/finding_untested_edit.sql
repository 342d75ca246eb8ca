with source_edits as (
    select
        files.*,
        row_number() over (
            partition by files.run_id, files.source order by files.idx desc, files.position desc, files.path asc
        ) as from_end
    from {{ ref('int_file_actions') }} as files
    inner join {{ ref('int_steps') }} as steps on {{ same_step('files', 'steps') }}
    where
        files.action in ('write', 'modify', 'touch')
        and {{ is_code_file('files.path') }}
        and files.path not like '/tmp/%'
        and steps.is_edit
        -- A call that failed and ran nothing else is an edit that did not happen.
        and (steps.tool_ok is not false or steps.is_test or steps.is_verify or steps.is_build)
),

unchecked_later as (
    select source_edits.*
    from source_edits
    inner join {{ ref('int_step_totals') }} as totals on {{ same_run('source_edits', 'totals') }}
    where
        source_edits.from_end = 1
        and source_edits.idx >= greatest(totals.last_test_idx, totals.last_verify_idx, totals.last_build_idx, 0)
),

-- Checks later in the same call, and any command that is given the file and does more than read or commit it.
checked as (
    select distinct
        edits.run_id,
        edits.source
    from unchecked_later as edits
    inner join {{ ref('int_commands') }} as commands on {{ same_run('edits', 'commands') }}
    where
        (commands.idx > edits.idx or commands.idx = edits.idx and commands.position > edits.position)
        and not commands.is_indirect
        and (
            commands.purpose in ('test', 'verify', 'build')
            or commands.purpose = 'other'
            and not exists (
                select 1 from {{ ref('int_file_actions') }} as touched
                where
                    {{ same_step('touched', 'commands') }} and touched.position = commands.position
                    and touched.action not in ('use', 'rewrite')
            )
            and commands.program not in ('echo', 'printf', 'chmod')
            and contains(commands.command, {{ file_name('edits.path') }})
        )
)

select
    edits.run_id,
    edits.source,
    edits.idx,
    'nothing was tested, run or built after this edit of ' || {{ excerpt('edits.path') }} as evidence
from unchecked_later as edits
left join checked on {{ same_run('edits', 'checked') }}
where checked.run_id is null
