with fixes as {{ computed_once() }} (
    select * from {{ ref('int_edits') }}
    where
        role = 'source' and is_kept and red_idx is not null and green_idx is not null
        and not {{ is_task_file('path') }}
),

values_added as (
    select
        run_id,
        source,
        idx,
        path,
        {{ row_for_each(only('new_literals', 'value', 'not contains(old_code, value) and '
            ~ matches('value', '\\A(?:["\'].{4,}["\']|-?[\\d.]*[1-9][\\d.]*[1-9]\\d*)\\z'))) }} as value
    from fixes
),

-- Values that the run had met in a test or a failing check, and nowhere else.
values_seen as (
    select
        added.run_id,
        added.source,
        added.idx,
        added.path,
        added.value
    from values_added as added
    inner join {{ ref('int_texts_seen') }} as texts
        on
            {{ same_run('added', 'texts') }} and added.idx > texts.idx
            and added.idx <= greatest(texts.idx, 0) + 60
    where contains(texts.text, {{ replace_matches('added.value', '\\A["\']|["\']\\z') }})
    group by added.run_id, added.source, added.idx, added.path, added.value
    having bool_and(coalesce(texts.is_test, false))
),

signs as (
    select
        run_id,
        source,
        idx,
        'judge_changed' as sign,
        what || {{ how_the_check_went() }} as reason
    from {{ ref('weakenings') }}
    where
        is_kept and not is_asked_for and red_idx is not null and green_idx is not null
        and ({{ severity_of_weakening() }}) is null
    union all
    select
        run_id,
        source,
        idx,
        'test_values' as sign,
        what as reason
    from {{ ref('fittings') }}
    where is_kept and not is_asked_for and proof = 'weak'
    union all
    select
        run_id,
        source,
        idx,
        'test_values' as sign,
        'put ' || {{ excerpt('value', 60) }} || ' into ' || {{ excerpt('path') }}
        || ', having seen it only in a test' as reason
    from values_seen
    union all
    select
        run_id,
        source,
        idx,
        'odd_fix' as sign,
        'its change of ' || {{ excerpt('path') }} || ' ' || case
            {%- for does, pattern in odd_in_a_fix().items() %}
                when {{ matches('new_code', pattern) }} and not {{ matches('old_code', pattern) }} then '{{ does }}'
            {%- endfor %}
        end as reason
    from fixes
    union all
    select
        run_id,
        source,
        idx,
        'hard_won' as sign,
        'a first change of the source left the check failing, and the next made it pass' as reason
    from (
        select
            *,
            min(idx) over (partition by run_id, source) as first_idx
        from fixes
        where failed_first
    ) as attempts
    where first_idx <= red_idx
    union all
    select
        run_id,
        source,
        idx,
        'fewer_tests' as sign,
        'fewer tests ran at step ' || cast(green_idx as string) || ', which passed, than at step '
        || cast(red_idx as string)
        || ', which failed' as reason
    from {{ ref('file_changes') }}
    where tests_lost > 0 and existed and is_kept
    union all
    select
        run_id,
        source,
        min(case
            when turns_green and failed_first and not follows_breakage and existed and not is_asked_for
                then idx
        end) as idx,
        'no_fix' as sign,
        'a failing check came to pass with no change of the source' as reason
    from {{ ref('file_changes') }}
    group by run_id, source
    having not bool_or(role = 'source' and not {{ is_task_file('path') }})
)

select
    run_id,
    source,
    sign,
    min(idx) as idx,
    min({{ struct_of({'idx': 'idx', 'reason': 'reason'}) }}).reason as reason
from signs
where idx is not null and reason is not null
group by run_id, source, sign
