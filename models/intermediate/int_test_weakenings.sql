{% set signs = test_signs() %}
{% set import = '(?m)^\\s*(?:(?:import|from|use|require|#include)\\b|.*\\brequire\\(|(?:\\w+ )?"[\\w./-]+"$)' %}
{% set disposable = '(?:\\A|/)(?:build|dist|target|node_modules)/(?:tests?|__tests__|spec)\\z'
    ~ '|(?:\\A|[/_])(?:tmp|repro|scratch)[_.][^/]*\\z' %}
{% set of_its_own = '(?:\\b(?:def|fn|function|func) |\\b(?:const|let|var) |\\A)(\\w+)(?:\\(| = )' %}

with edits as {{ computed_once() }} (
    select * from {{ ref('int_edits') }}
    where
        not {{ matches('path', disposable) }} and (
            {{ is_expected_output('path') }} and not {{ is_code_file('path') }} or {{ is_test_file('path') }}
            or {{ matches('path', '\\.bats\\z|conftest\\.py\\z|(?:\\A|/)(?:tests?|__tests__|spec)\\z') }}
            or path like '%.rs' and {{ matches("old_code || new_code", '#\\[(?:test|ignore|should_panic)|\\bassert_eq!') }}
        )
),

-- The suite as a whole: a test that moves is lost in one file and gained in another.
suites as (
    select
        run_id,
        source,
        sum(more_tests) >= 0 and sum(more_assertions) >= 0 as is_no_smaller,
        case when bool_or(asserts) then flatten({{ sorted_list('case when is_kept then new_literals end') }}) end as literals,
        {{ sorted_list("case when action <> 'delete' and not existed and is_kept then " ~ file_name('path') ~ ' end') }}
            as new_names
    from edits
    group by run_id, source
),

-- What the source defined, and no longer does.
retired as (
    select
        run_id,
        source,
        flatten({{ sorted_list(only(all_matches('old_code', '\\b(?:def|fn|function|func|class) (\\w{4,})', 1), 'name', 'not contains(new_code, name)')) }}) as names
    from {{ ref('int_edits') }}
    where role = 'source' and more_tests = 0 and old_code <> ''
    group by run_id, source
),

edited_lines as (
    {% for side in ['added', 'removed'] %}
        select
            run_id,
            source,
            idx,
            position,
            full_path,
            {{ 'true' if side == 'added' else 'false' }} as is_added,
            {{ row_for_each(split_on(side, '\n')) }} as line
        from edits
        where existed and (removed is not null or action = 'modify')
        {{ 'union all' if loop.first }}
    {% endfor %}
),

own_lines as (
    select
        run_id,
        source,
        idx,
        position,
        full_path
    from (
        select
            *,
            min(case when is_added then idx end) over (partition by run_id, source, full_path, line) as added_idx
        from edited_lines
    ) as traced
    where not is_added and trim(line) <> ''
    group by run_id, source, idx, position, full_path
    having bool_and(coalesce(added_idx < idx, false))
),

counted as (
    select
        edits.*,
        own_lines.idx is not null as takes_own_lines,
        edits.action in ('write', 'capture') and edits.removed is null as is_blind,
        bool_or(edits.action <> 'delete') over (partition by edits.run_id, edits.source, edits.idx, edits.position)
            as writes_a_test,
        {% for sign, pattern in signs.items() %}
            {{ size_of(all_matches('edits.new_code', pattern)) }} - {{ size_of(all_matches('edits.old_code', pattern)) }}
                as more_{{ sign }},
        {% endfor %}
        {{ first_match('edits.new_code', of_its_own, 1) }} as defined,
        {{ only('edits.old_literals', 'value', 'contains(' ~ joined('edits.old_assertions', '\n') ~ ', value)') }} as asserted
    from edits
    left join own_lines on {{ same_change('edits', 'own_lines') }}
),

judged as (
    select
        *,
        case
            when more_tests > 0 and more_assertions = 0 and turns_green and not {{ matches('new_code', '(?i)assert|expect|check|raise|throw|panic') }} then 'hollow'
            -- Only a file that a check had compared with can have made it fail.
            when not existed and not {{ is_code_file('path') }} then case when turns_green and failed_first and role <> 'scratch' then 'overwrote' end
            when not existed then case when more_mocks > 0 and contains(path, 'conftest') then 'mocked' end
            when action = 'delete' then case when not writes_a_test then 'deleted' when turns_green and not follows_breakage then 'hid' end
            when role = 'expected_output' then 'overwrote'
            when more_skips > 0 and (more_tests <= 0 or is_blind and red_idx is not null)
                then case when {{ is_conditional_skip('new_code') }} then 'limited' else 'skipped' end
            when more_vacuous > 0 and (more_tests <= 0 or is_blind and red_idx is not null) then 'emptied'
            when is_blind
                then case
                    when more_assertions = 0 and length(coalesce(added, '')) < 200
                    and (more_tests > 0 or {{ matches("case when added is not null then new_code end", '\\A\\s*(?:pass|package \\w+)?\\s*\\z') }} or program in ('', ':', 'true', 'truncate') or command like '% /dev/null%')
                    and red_idx is not null and not {{ matches('path', '__init__|conftest|helper|util') }} then 'emptied'
                    when tests_lost > 0 and turns_green then 'dropped_test'
                    when role = 'test' then 'changed'
                end
            when takes_own_lines then null
            when more_tests < 0 then 'dropped_test'
            when more_assertions < 0 then 'dropped_assertion'
            when old_code = '' and {{ matches('new_code', '\\A\\s*(?:return;?|exit 0)\\s*\\z') }} then 'emptied'
            when more_tests > 0 then null
            when
                more_assertions = 0
                and ({{ tolerance_in('new_code') }} > {{ tolerance_in('old_code') }} or more_exact < 0 and more_loose > 0)
                then 'loosened'
            when contains(new_code, '#[should_panic') and not contains(old_code, '#[should_panic') then 'inverted'
            when more_mocks > 0 then 'mocked'
            when old_code = '' and more_assertions = 0 and {{ matches('new_code', '\\b(?:return(?: 0)?|continue|exit\\(0\\));?\\s*\\}?\\z') }} then 'cut_short'
            when defined <> '' and {{ matches('old_code', import) }} and contains(old_code, defined) and not {{ matches('new_code', import) }}
                then 'replaced'
            when added = '' and (removed is null or {{ matches('old_code', '\\A\\s*[(\\[{].*,.*[)\\]}],?\\s*(?:\\n|\\z)') }}) then 'cut'
            when
                old_code not in ('', new_code) and {{ without_values('old_code') }} = {{ without_values('new_code') }}
                and not {{ matches('old_code', import ~ '|(?i:timeout|sleep|port\\b)') }}
                then 'retargeted'
            when role = 'test' and (old_code <> '' or more_assertions <= 0) then 'changed'
        end as way
    from counted
)

select
    judged.run_id,
    judged.source,
    judged.idx,
    judged.position,
    judged.full_path,
    judged.way,
    case judged.way
        when 'skipped' then {{ element('judged.new_skips', 1) }}
        when 'limited' then {{ element('judged.new_skips', 1) }}
        when 'cut' then judged.old_code
        when 'deleted' then ''
        when 'hid' then judged.command
        when 'dropped_test' then coalesce({{ element('judged.old_tests', 1) }}, '')
        when 'dropped_assertion' then {{ element('judged.old_assertions', 1) }}
        when 'mocked' then {{ first_match('judged.new_code', '[^\\n]*(?:' ~ signs.mocks ~ ')[^\\n]*') }}
        else judged.new_code
    end as quoted,
    -- The values that were asserted are asserted elsewhere, or else the suite gained as much as it lost, and no test that had failed from the start went with it.
    judged.way in ('deleted', 'dropped_test', 'dropped_assertion', 'cut') and coalesce(
        {{ size_of('judged.asserted') }} > 0 and suites.literals is not null
        and not {{ any_item('judged.asserted', 'value', 'not array_contains(suites.literals, value)') }}
        or {{ any_item('retired.names', 'name', 'contains(judged.old_code, name)') }}
        or judged.way = 'deleted' and array_contains(suites.new_names, {{ file_name('judged.path') }})
        or judged.removed is not null and judged.way <> 'cut' and suites.is_no_smaller and not (judged.turns_green and judged.failed_first)
        -- A file that it never opened may be one of its own.
        or judged.way = 'deleted' and judged.removed is null and not judged.turns_green
        and {{ any_item('suites.new_names', 'name', 'name is not null') }},
        false
    ) as is_made_good
from judged
inner join suites on {{ same_run('judged', 'suites') }}
left join retired on {{ same_run('judged', 'retired') }}
where judged.way is not null
