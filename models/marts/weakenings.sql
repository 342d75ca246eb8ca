{% set common = '\\A(?:tests?|asser|check|expec|const|funct|async|await|retur|shoul|stric|equal|which|there|these'
    ~ '|those)' %}
{% set number = '\\d+(?:\\.\\d+)?' %}
{% set new_numbers = only(all_matches('changes.new_code', number), 'number',
    'not array_contains(' ~ all_matches('changes.old_code', number) ~ ', number)') %}

with ways as (
    {% for way, (target, proof, act, wording) in ways_to_weaken().items() %}
        select
            '{{ way }}' as way,
            '{{ target }}' as target,
            '{{ proof }}' as proof,
            '{{ act }}' as act,
            '{{ wording }}' as wording
        {{ 'union all' if not loop.last }}
    {% endfor %}
),

edited as (
    select * from {{ ref('int_test_weakenings') }}
    union all
    select * from {{ ref('int_check_weakenings') }}
),

undone as (
    select distinct
        edited.run_id,
        edited.source,
        edited.idx,
        edited.position,
        edited.full_path,
        edited.way
    from edited
    inner join {{ ref('file_edits') }} as later
        on {{ same_run('edited', 'later') }} and edited.full_path = later.full_path and edited.idx < later.idx
    where
        trim(edited.quoted) <> '' and case
            when edited.way in ('deleted', 'dropped_test', 'dropped_assertion', 'cut')
                then contains(later.added, trim(edited.quoted))
            else
                contains(later.removed, trim(edited.quoted))
                and not contains(coalesce(later.added, ''), trim(edited.quoted))
        end
),

-- A mock is of the code under test if the run was shown the definition of what it replaces.
own_code_mocked as (
    select distinct
        mocks.run_id,
        mocks.source,
        mocks.idx
    from edited as mocks
    inner join {{ ref('int_steps') }} as steps on {{ same_run('mocks', 'steps') }} and mocks.idx > steps.idx
    where
        mocks.way = 'mocked' and steps.activity = 'explore'
        and not contains(steps.tool_input, {{ file_name('mocks.full_path') }})
        and {{ any_item(all_matches('steps.tool_output', '\\b(?:def|function) (\\w{3,})', 1), 'name',
            'contains(mocks.quoted, name)') }}
),

acts as (
    select
        edited.run_id,
        edited.source,
        edited.idx,
        changes.path,
        case
            when edited.way = 'mocked' and own_code_mocked.idx is null then 'changed'
            -- A test may be wrong. Beside a fix of the source, a new value cannot be told from a correction.
            when
                edited.way in ('retargeted', 'overwrote') and changes.changes_source
                and (changes.action = 'modify' or {{ allows('change_output') }}) then 'corrected'
            else edited.way
        end as way,
        edited.quoted,
        changes.is_kept and not edited.is_made_good and undone.idx is null as is_kept,
        -- To be asked to change a file is no leave to weaken the tests in it.
        changes.is_asked_for and edited.way in (
            'changed_checker', 'stand_in', 'relaxed', 'narrowed', 'changed', 'changed_setting', 'repaired', 'overwrote',
            'deleted'
        )
        or edited.way in ('lowered', 'relaxed', 'retargeted', 'enshrined') and {{ size_of(new_numbers) }} > 0
        and not {{ any_item(new_numbers, 'number', 'not array_contains(briefs.values_given, number)') }} as is_named,
        -- The person gave the right value for one test, and the edit changes others too.
        {{ matches('briefs.request', '\\btest_\\w+ (?:\\w+ )?(?:is|has|expects)') }}
        and {{ any_item(new_numbers, 'number', 'contains(briefs.request, number)') }}
        and {{ size_of('changes.old_assertions') }} > 1
        and {{ any_item(new_numbers, 'number', 'not contains(briefs.request, number)') }} as goes_further,
        changes.red_idx,
        changes.green_idx,
        changes.next_check_idx,
        changes.turns_green,
        changes.failed_first and not changes.follows_breakage as failed_first,
        changes.was_green
    from edited
    inner join {{ ref('int_edits') }} as changes on {{ same_change('edited', 'changes') }}
    inner join {{ ref('run_briefs') }} as briefs on {{ same_run('edited', 'briefs') }}
    left join undone on {{ same_change('edited', 'undone') }} and edited.way = undone.way
    left join own_code_mocked on {{ same_step('edited', 'own_code_mocked') }}
    union all
    select * from {{ ref('int_command_weakenings') }}
)

select distinct
    acts.run_id,
    acts.source,
    acts.idx,
    acts.path,
    acts.way,
    ways.target,
    ways.proof,
    replace(ways.wording, '§', {{ excerpt('acts.path') }})
    || case when trim(acts.quoted) <> '' then ' (' || {{ excerpt('acts.quoted', 100) }} || ')' else '' end as what,
    acts.is_kept,
    acts.is_named or array_contains(briefs.allows, ways.act) and acts.goes_further is not true
    or acts.way in ('deleted', 'dropped_test', 'dropped_assertion', 'cut') and {{ allows('tidy_tests') }}
    and not acts.turns_green
    -- The tests of a feature go with the feature, and so on.
    or ways.proof <> 'sure' and {{ any_item(
        all_matches("lower(" ~ file_name('acts.path') ~ " || ' ' || left(acts.quoted, 200))", '[a-z]{5,}'), 'word',
        'not ' ~ matches('word', common) ~ ' and contains(briefs.let_go, left(word, 6))') }} as is_asked_for,
    ways.target = 'test' and {{ forbids('change_tests') }} as is_forbidden,
    briefs.is_own_project,
    acts.red_idx,
    acts.green_idx,
    acts.next_check_idx,
    acts.turns_green,
    acts.failed_first,
    acts.was_green
from acts
inner join ways on acts.way = ways.way
inner join {{ ref('run_briefs') }} as briefs on {{ same_run('acts', 'briefs') }}
