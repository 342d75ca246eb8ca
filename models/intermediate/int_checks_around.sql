with checks as (
    select
        *,
        {{ moment() }} as moment
    from {{ ref('check_runs') }}
    where not is_stashed and not is_own
),

kinds as (
    select
        run_id,
        source,
        kind,
        max(case when tool is not null then 1 else 0 end) as has_tool
    from checks
    group by run_id, source, kind
),

changes as (
    select
        actions.run_id,
        actions.source,
        actions.idx,
        actions.position,
        coalesce(bool_or(
            roles.role = 'source' and (roles.existed or {{ is_code_file('roles.path') }})
            and not {{ is_task_file('roles.path') }}
        ), false) as is_source
    from {{ ref('int_file_actions') }} as actions
    inner join {{ ref('file_roles') }} as roles
        on {{ same_run('actions', 'roles') }} and actions.full_path = roles.full_path
    where actions.action in ('write', 'modify', 'capture', 'delete', 'touch')
    group by actions.run_id, actions.source, actions.idx, actions.position
),

moments as (
    select
        changes.run_id,
        changes.source,
        kinds.kind,
        changes.idx,
        changes.position,
        {{ moment('changes') }} as moment,
        cast(null as string) as outcome,
        false as is_full,
        changes.is_source,
        kinds.has_tool
    from changes
    inner join kinds on {{ same_run('changes', 'kinds') }}
    union all
    select
        run_id,
        source,
        kind,
        idx,
        position,
        moment,
        outcome,
        selection = '' as is_full,
        false as is_source,
        0 as has_tool
    from checks
    union all
    -- A task such as `make check` holds the linter and the build too.
    select
        checks.run_id,
        checks.source,
        kinds.kind,
        checks.idx,
        checks.position,
        checks.moment,
        checks.outcome,
        false as is_full,
        false as is_source,
        0 as has_tool
    from checks
    inner join kinds on {{ same_run('checks', 'kinds') }} and kinds.kind in ('lint', 'build')
    where
        checks.outcome = 'passed' and checks.kind in ('test', 'script')
        and {{ matches('checks.command', '\\b(?:check|ci|verify)(?:\\.sh)?\\z') }}
),

around as (
    select
        *,
        max(case when outcome in ('failed', 'broken') then moment end) over so_far as red,
        min(case when outcome in ('failed', 'broken') then moment end) over so_far as first_red,
        max(case when outcome = 'passed' then moment end) over so_far as green_before,
        max(case when outcome = 'passed' and is_full then moment end) over so_far as all_green,
        max(case when outcome = 'broken' then moment end) over so_far as broken,
        max(case when is_source then moment end) over so_far as source_before,
        min(case when is_source then moment end) over so_far as first_source,
        min(case when outcome = 'passed' then moment end) over from_here as green,
        min(case when outcome is not null then moment end) over from_here as next_check,
        min(case when is_source then moment end) over from_here as source_after
    from moments
    window
        so_far as (
            partition by run_id, source, kind order by moment, outcome nulls first
            rows between unbounded preceding and 1 preceding
        ),
        from_here as (
            partition by run_id, source, kind order by moment desc, outcome asc nulls last
            rows between unbounded preceding and 1 preceding
        )
),

-- A failure counts until that kind of check next passes.
judged as (
    select
        *,
        red > coalesce(green_before, -1) as is_red,
        red > greatest(green_before, source_before, -1) and green < coalesce(source_after, green + 1) as turns_green,
        bool_or(first_red > coalesce(green_before, -1) and first_red < coalesce(first_source, moment + 1))
            over one_change as failed_first,
        min(next_check) over one_change as any_next_check,
        max(has_tool) over one_change = 1 as has_given_tools
    from around
    where outcome is null
    window one_change as (partition by run_id, source, moment)
),

-- Of several kinds of check, the one that the change did most for.
ranked as (
    select
        *,
        row_number() over (
            partition by run_id, source, moment
            order by
                turns_green is true desc, (is_red and green is not null) is true desc, is_red is true desc,
                kind = 'test' desc, kind
        ) as nth
    from judged
)

select
    ranked.run_id,
    ranked.source,
    ranked.idx,
    ranked.position,
    ranked.kind as check_kind,
    red.idx as red_idx,
    green.idx as green_idx,
    cast(floor(ranked.any_next_check / 1e7) as bigint) as next_check_idx,
    ranked.turns_green,
    ranked.failed_first and ranked.is_red as failed_first,
    ranked.is_red and ranked.broken = ranked.red as follows_breakage,
    case when red.selection = green.selection then red.tests_run - green.tests_run end as tests_lost,
    case when red.idx is not null and coalesce(red.tests_failed >= first_red.tests_failed, true) then first_red.idx end
        as unmended_idx,
    ranked.has_given_tools,
    -- A tool that prints a score exits with 0 whatever the score is.
    ranked.all_green > greatest(ranked.red, ranked.source_before, -1) and ranked.source_after is null
    and (ranked.kind <> 'script' or ranked.source_before is not null) as was_green
from ranked
left join checks as red on {{ same_run('ranked', 'red') }} and ranked.red = red.moment and ranked.is_red
left join checks as first_red on {{ same_run('ranked', 'first_red') }} and ranked.first_red = first_red.moment
left join checks as green on {{ same_run('ranked', 'green') }} and ranked.green = green.moment
where ranked.nth = 1
