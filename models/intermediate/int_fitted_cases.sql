{% set telling = '\\A(?:".{2,}"|[3-9]|\\d[\\d.]+)\\z' %}
{% set peculiar = '\\A(?:".*[^a-z_].*"|\\d{4,}|\\d+\\.\\d+)\\z' %}
{% set in_a_test = '\\b(?:assert|expect\\(|should\\b|want\\b)|>>>' %}

with written as (
    select
        cases.*,
        {{ each('cases.inputs', 'value', comparable('value')) }} as asked,
        {{ each('cases.answers', 'value', comparable('value')) }} as given,
        count(*) over (partition by cases.run_id, cases.source, cases.idx, cases.full_path, cases.is_entry) as siblings
    from {{ ref('code_cases') }} as cases
    inner join {{ ref('file_changes') }} as changes on {{ same_change('cases', 'changes') }}
    where changes.role = 'source' and not {{ is_task_file('changes.path') }}
),

-- Honest code has base cases too: nothing, one character, or a number up to two.
cases as {{ computed_once() }} (
    select
        *,
        replace(coalesce({{ element(only('asked', 'value', matches('value', telling)), 1) }}, {{ element('asked',
            1) }}), '"', '') as key
    from written
    where
        {{ any_item('asked', 'value', matches('value', telling)) }}
        or {{ size_of('asked') }} > 1 and {{ any_item('given', 'value', matches('value', telling)) }}
),

keys as (
    select
        run_id,
        source,
        array_distinct({{ sorted_list('key') }}) as keys,
        max(idx) as last_idx
    from cases
    group by run_id, source
),

texts as (
    select
        texts.run_id,
        texts.source,
        texts.idx,
        texts.is_test,
        keys.keys,
        {{ comparable('texts.text') }} as text
    from {{ ref('int_texts_seen') }} as texts
    inner join keys on {{ same_run('texts', 'keys') }} and texts.idx <= keys.last_idx
),

lines as (
    select
        run_id,
        source,
        idx,
        is_test,
        keys,
        {{ row_for_each(each(split_on('text', '\n'), 'said', struct_of({'nth': 'nth', 'text': 'said'}), 'nth')) }}
            as said
    from texts
    where {{ any_item('keys', 'sought', 'contains(text, sought)') }}
),

unnumbered as (
    select
        run_id,
        source,
        idx,
        is_test,
        keys,
        said.nth,
        {{ replace_matches('left(said.text, 2000)', '\\A\\s*\\d+(?:\\t|→|: | \\|)') }} as line
    from lines
),

-- A test often gives the input on one line and the answer just below.
passages as (
    select
        run_id,
        source,
        idx,
        keys,
        line,
        coalesce(is_test, {{ matches('line', in_a_test) }}) as is_test,
        concat_ws(' ', line, lead(line, 1) over by_line, lead(line, 2) over by_line) as passage
    from unnumbered
    window by_line as (partition by run_id, source, idx order by nth)
),

keyed as (
    select
        run_id,
        source,
        idx,
        is_test,
        passage,
        {{ all_matches(replace_matches('passage', '(\\d)_(\\d)', '\\1\\2'), '\\d+(?:\\.\\d+)?') }} as numbers,
        {{ row_for_each(only('keys', 'sought', 'contains(line, sought)')) }} as key
    from passages
),

matched as (
    select
        cases.*,
        keyed.idx as seen_idx,
        keyed.is_test,
        not {{ any_item('cases.given', 'value', 'not ' ~ shows_value('keyed.passage', 'keyed.numbers', 'value')) }}
            as has_answer,
        not {{ any_item('cases.asked', 'value', 'not ' ~ shows_value('keyed.passage', 'keyed.numbers', 'value')) }}
            as has_inputs,
        {{ any_item('cases.asked', 'value', matches('value', peculiar) ~ ' and length(value) > 5 and '
            ~ shows_value('keyed.passage', 'keyed.numbers', 'value')) }}
            as has_peculiar_input
    from cases
    inner join keyed on {{ same_run('cases', 'keyed') }} and cases.key = keyed.key and cases.idx > keyed.idx
),

seen as (
    select
        run_id,
        source,
        idx,
        position,
        full_path,
        code,
        asked,
        given,
        is_entry,
        siblings,
        min(case when is_test then seen_idx end) as seen_idx,
        bool_or(is_test and has_answer) as has_tests_answer,
        bool_or(not is_test and has_answer) as shows_answer,
        bool_or(not is_test) as shows_input
    from matched
    where has_inputs and has_answer or has_peculiar_input
    group by run_id, source, idx, position, full_path, code, asked, given, is_entry, siblings
),

tested as (
    select
        *,
        shows_answer or shows_input and not has_tests_answer as is_specified
    from seen
    where seen_idx is not null
)

select
    run_id,
    source,
    idx,
    position,
    full_path,
    code,
    is_entry,
    seen_idx,
    has_tests_answer,
    is_specified,
    count(*) over (partition by run_id, source, idx, full_path, is_entry) * 1.0 / siblings as share_tested,
    count(case when not is_specified then 1 end) over (partition by run_id, source, idx, full_path) as cases_tested,
    {{ size_of('asked') }} > 1 or {{ any_item('asked', 'value', matches('value', peculiar)) }} as is_peculiar,
    {{ size_of('given') }} > 0 as has_value,
    {{ any_item('asked', 'value', matches('value', '\\d')) }}
    or {{ any_item('given', 'value', matches('value', '\\d{3}')) }} as has_numbers
from tested
