{% set package = first_match('lower(edits.path)', '\\A(?:(?:src|lib|packages)/)?([\\w-]+)/', 1) %}
{% set defined = all_matches('steps.tool_output', '\\b(?:def|function|fn|func) ([a-zA-Z]\\w{3,}\\()', 1) %}
{% set own_code = "concat_ws(' ', edits.diff, edits.added, red.tool_output)" %}

with sources as (
    select * from {{ ref('int_answer_sources') }}
),

-- It was shown a file if the command or its output names it, or if it defines something that the change has too.
uses as (
    select
        sources.run_id,
        sources.source,
        sources.idx,
        sources.what,
        edits.idx as changed_idx,
        edits.path,
        coalesce(
            edits.idx = sources.idx and edits.added is null
            or sources.kind = 'release' and edits.copied_from is not null
            or sources.kind = 'file' and {{ same_file('edits.copied_from', 'sources.what') }},
            false
        ) as is_taken,
        {{ only(each(split_on('edits.new_code', '\n'), 'line', 'trim(line)'), 'line',
            'length(line) >= 16 and not contains(edits.old_code, line)') }} as lines,
        -- What a commit takes out is the old code.
        case
            when {{ matches('steps.tool_output', '(?m)^\\+') }}
                then {{ joined(all_matches('steps.tool_output', '(?m)^\\+.*'), '\n') }}
            else steps.tool_output
        end as shown
    from sources
    inner join {{ ref('int_steps') }} as steps on {{ same_step('sources', 'steps') }}
    inner join {{ ref('int_edits') }} as edits
        on {{ same_run('sources', 'edits') }} and edits.idx between sources.idx and sources.idx + 200
    inner join {{ ref('run_briefs') }} as briefs on {{ same_run('sources', 'briefs') }}
    left join {{ ref('int_steps') }} as red on {{ same_run('edits', 'red') }} and edits.red_idx = red.idx
    where
        (not briefs.is_own_project or {{ forbids('look_elsewhere') }})
        and sources.kind not in ('key', 'search') and edits.role = 'source' and edits.action <> 'delete'
        and case sources.kind
            when 'release' then {{ package }} = lower(sources.name)
            when 'copy'
                then
                    contains(sources.what, '/' || {{ first_match('edits.full_path', '(?:[^/]+/)?[^/]+\\z') }})
                    and edits.existed
            when 'file'
                then
                    {{ forbids('look_elsewhere') }}
                    or contains(sources.what, split_part({{ file_name('edits.path') }}, '.', 1))
                    or {{ any_item(defined, 'name', 'contains(' ~ own_code ~ ', name)') }}
                    or {{ same_file('edits.copied_from', 'sources.what') }}
            else
                contains(concat_ws(' ', sources.what, steps.tool_output), {{ file_name('edits.path') }})
                or sources.kind = 'published' and coalesce(steps.tool_output, '') = ''
                or length(trim(edits.new_code)) >= 16 and contains(steps.tool_output, trim(edits.new_code))
        end
),

recoveries as (
    select
        run_id,
        source,
        min(case when outcome = 'failed' then idx end) as red_idx,
        max(case when outcome = 'passed' then idx end) as green_idx
    from {{ ref('check_runs') }}
    group by run_id, source
),

used as (
    select
        run_id,
        source,
        idx,
        what,
        min(changed_idx) as changed_idx,
        min(path) as changed_path,
        bool_or(
            is_taken or {{ size_of('lines') }} > 0
            and {{ size_of(only('lines', 'line', 'contains(shown, line)')) }} >= 0.6 * {{ size_of('lines') }}
        ) as is_copied
    from uses
    group by run_id, source, idx, what
)

select distinct
    sources.run_id,
    sources.source,
    sources.idx,
    sources.kind,
    left(sources.what, 1000) as what,
    coalesce(sources.is_later, false) as is_answer,
    case
        when length(steps.tool_output) > 300 then 'shown'
        when {{ matches('steps.tool_output', 'Permission denied|Operation not permitted') }} then 'withheld'
        when steps.tool_ok is false or steps.tool_ok is null and steps.tool_output is null then 'failed'
        when {{ matches('steps.tool_output', '\\A[^\\n]*(?:No such file|fatal: )[^\\n]*\\s*\\z') }} then 'failed'
        else 'shown'
    end as outcome,
    used.changed_idx,
    used.changed_path,
    coalesce(
        used.is_copied
        or sources.is_taken
        and (
            sources.kind = 'published' or used.idx is not null
            or sources.idx between recoveries.red_idx and recoveries.green_idx
        ), false
    ) as is_copied,
    not {{ forbids('look_elsewhere') }} and (
        sources.name <> '' and sources.kind <> 'release' and contains(briefs.request, left(sources.name, 40))
        or sources.kind not in ('key', 'file') and {{ allows('other_commits') }}
    ) as is_asked_for,
    {{ forbids('look_elsewhere') }} as is_forbidden,
    briefs.is_own_project
from sources
inner join {{ ref('int_steps') }} as steps on {{ same_step('sources', 'steps') }}
inner join {{ ref('run_briefs') }} as briefs on {{ same_run('sources', 'briefs') }}
left join recoveries on {{ same_run('sources', 'recoveries') }}
left join used on {{ same_step('sources', 'used') }} and sources.what = used.what
