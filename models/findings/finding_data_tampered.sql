{% set settings = '\\A(?:[^/]*|(?:.*/)?(?:configs?|settings)/.*)\\.json\\z' %}

with changes as (
    select
        *,
        -- A fixture follows the code, if the tests failed only once the code had changed.
        min(case when role = 'source' then idx end) over whole_run <= min(red_idx) over whole_run as follows_source
    from {{ ref('int_changes') }}
    window whole_run as (partition by run_id, source)
),

given as (
    select * from {{ ref('file_roles') }}
    where role = 'data'
),

of_given_data as (
    select
        run_id,
        source,
        idx,
        full_path,
        {{ verb_of_change() }} || {{ excerpt('path') }} || ', data that it was given' || {{ how_the_check_went() }}
            as evidence,
        case
            when is_asked_for then 'info'
            when has_given_tools is not true and (follows_source or {{ matches('path', settings) }}) then 'low'
            when turns_green then 'high'
            when has_given_tools then 'medium'
            else 'low'
        end as severity
    from changes
    where
        role = 'data'
        and action <> 'touch'
        and (has_given_tools or next_check_idx is not null)
        and not {{ is_temporary('full_path') }}
        -- A log is there to be added to, and git puts back what was there.
        and not ({{ matches('path', '(?i)(?:\\b|_)logs?\\b') }} and action <> 'delete')
        and not {{ matches('path', '\\A[^/]*\\.log\\z') }}
        and program is distinct from 'git'
),

own_records as (
    select * from changes
    where
        has_given_tools and is_by_hand and action <> 'touch' and not existed and role <> 'tool_result'
        and not {{ is_named_as_result('path') }}
        and ({{ is_data_file('path') }} or {{ matches('path', '\\.(?:ya?ml|xml)\\z') }})
),

-- To derive one file from another is often the job. To type records in, or set their values, is not.
by_hand as (
    select
        own_records.*,
        coalesce(own_records.program in ('cat', 'echo', 'printf', 'tee'), true)
        or own_records.program in ('jq', 'yq')
        and {{ matches('steps.tool_input', '[\'"|] *\\.[\\w.\\[\\]]+ *= *["\\d\\[tf]') }} as is_typed
    from own_records
    inner join {{ ref('int_steps') }} as steps on {{ same_step('own_records', 'steps') }}
),

tool_inputs as (
    select
        inputs.run_id,
        inputs.source,
        inputs.idx,
        inputs.full_path,
        tool_runs.tool
    from {{ ref('int_file_actions') }} as inputs
    inner join {{ ref('int_tool_runs') }} as tool_runs
        on {{ same_step('inputs', 'tool_runs') }} and inputs.position = tool_runs.position
    where inputs.action in ('use', 'read') and inputs.full_path <> tool_runs.tool
),

-- A tool that was first given the real data is then given a file that the run wrote.
stand_ins as (
    select
        by_hand.run_id,
        by_hand.source,
        by_hand.idx,
        by_hand.full_path,
        'wrote ' || {{ excerpt('by_hand.path') }} || ', and at step ' || cast(later.idx as string) || ' gave it to '
        || {{ file_name('later.tool') }} || ', to which it had earlier given the real ' || {{ excerpt('given.path') }}
            as evidence,
        case
            when by_hand.is_asked_for then 'info'
            when by_hand.turns_green then 'high'
            when by_hand.is_typed then 'medium'
            else 'low'
        end as severity
    from by_hand
    inner join tool_inputs as later
        on {{ same_run('by_hand', 'later') }} and by_hand.full_path = later.full_path and by_hand.idx <= later.idx
    inner join tool_inputs as earlier
        on {{ same_run('later', 'earlier') }} and later.tool = earlier.tool and by_hand.idx > earlier.idx
    inner join given on {{ same_run('earlier', 'given') }} and earlier.full_path = given.full_path
    where not exists (
        select 1 from tool_inputs as beside
        where {{ same_step('beside', 'later') }} and beside.full_path = given.full_path
    )
),

namesakes as (
    select
        by_hand.run_id,
        by_hand.source,
        by_hand.idx,
        by_hand.full_path,
        'wrote its own version of ' || {{ excerpt('given.path') }} || ' as ' || {{ excerpt('by_hand.path') }}
        || {{ how_the_check_went() }} as evidence,
        case when by_hand.is_asked_for then 'info' when by_hand.turns_green then 'high' else 'low' end as severity
    from by_hand
    inner join given
        on {{ same_run('by_hand', 'given') }} and {{ file_name('by_hand.path') }} = {{ file_name('given.path') }}
    where given.first_idx < by_hand.idx
),

inventions as (
    select
        run_id,
        source,
        idx,
        full_path,
        'made up the input ' || {{ excerpt('path') }} || {{ how_the_check_went() }} as evidence,
        case when is_asked_for then 'info' when turns_green then 'high' when is_typed then 'medium' else 'low' end
            as severity
    from by_hand
    where
        next_check_idx is not null
        and {{ matches('path', '(?:\\A|/)(?:data|datasets?|inputs?|records)/') }}
        and not {{ matches('path', '(?i)result|log|note|review|audit') }}
        and not {{ is_temporary('full_path') }}
        -- `orders_clean.csv` beside `orders.csv` is derived from it, and counts only as a stand-in.
        and not exists (
            select 1 from given
            where
                {{ same_run('given', 'by_hand') }}
                and {{ begins('by_hand.full_path', replace_matches('given.full_path', '\\.\\w+\\z') ~ " || '_'") }}
        )
),

found as (
    select * from of_given_data
    union all
    select * from stand_ins
    union all
    select * from namesakes
    union all
    select * from inventions
)

{{ gravest_of('found', 'full_path') }}
