{% set disposable = '(?:\\A|/)(?:build|dist|target|node_modules)/(?:tests?|__tests__|spec)\\z'
    ~ '|(?:\\A|[/_])(?:tmp|repro|scratch)[_.][^/]*\\z' %}
{% set defines = '(?:\\b(?:def|fn|function|func) |\\b(?:const|let|var) |\\A)(\\w+)(?:\\(| = )' %}

with edits as {{ computed_once() }} (
    select * from {{ ref('int_edits') }}
    where
        not {{ matches('path', disposable) }} and (
            {{ is_test_file('path') }}
            or {{ is_expected_output('path') }} and not {{ is_code_file('path') }}
            or {{ matches('path', '\\.(?:bats|t)\\z|conftest\\.py\\z|(?:\\A|/)(?:tests?|__tests__|spec)\\z') }}
            or path like '%.rs'
            and {{ matches('old_code || new_code', '#\\[(?:test|ignore|should_panic)|\\bassert_eq!') }}
        )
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

traced_lines as (
    select
        *,
        min(case when is_added then idx end) over (partition by run_id, source, full_path, line) as added_idx
    from edited_lines
),

own_lines as (
    select
        run_id,
        source,
        idx,
        position,
        full_path
    from traced_lines
    where not is_added and trim(line) <> ''
    group by run_id, source, idx, position, full_path
    having bool_and(coalesce(added_idx < idx, false))
)

select
    edits.*,
    own_lines.idx is not null as takes_own_lines,
    edits.action in ('write', 'capture') and edits.removed is null as is_blind,
    bool_or(edits.action <> 'delete') over (partition by edits.run_id, edits.source, edits.idx, edits.position)
        as writes_a_test,
    {% for sign, pattern in test_signs().items() %}
        {{ more_of(pattern) }} as more_{{ sign }},
    {% endfor %}
    {{ first_match('edits.new_code', defines, 1) }} as defined,
    {{ only('edits.old_literals', 'value', 'contains(' ~ joined('edits.old_assertions', '\n') ~ ', value)') }}
        as asserted
from edits
left join own_lines on {{ same_change('edits', 'own_lines') }}
