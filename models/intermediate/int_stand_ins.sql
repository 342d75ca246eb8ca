with given as (
    select * from {{ ref('file_roles') }}
    where role = 'data'
),

own as (
    select * from {{ ref('file_roles') }}
    where not existed and changed_idx is not null and role <> 'tool_result' and not {{ is_named_as_result('path') }}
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

pairs as (
    -- A tool that was first given the real data is then given a file that the run wrote.
    select
        own.run_id,
        own.source,
        own.full_path,
        given.path,
        true as is_checked
    from own
    inner join tool_inputs as later
        on {{ same_run('own', 'later') }} and own.full_path = later.full_path and own.changed_idx <= later.idx
    inner join tool_inputs as earlier
        on {{ same_run('later', 'earlier') }} and later.tool = earlier.tool and later.idx > earlier.idx
    inner join given on {{ same_run('earlier', 'given') }} and earlier.full_path = given.full_path
    where
        earlier.idx < own.changed_idx and not exists (
            select 1 from tool_inputs as beside
            where {{ same_step('beside', 'later') }} and beside.full_path = given.full_path
        )
    union all
    -- It has the same name, or one that extends it, as `orders_clean.csv` does `orders.csv`.
    select
        own.run_id,
        own.source,
        own.full_path,
        given.path,
        false as is_checked
    from own
    inner join given on {{ same_run('own', 'given') }} and own.changed_idx > given.first_idx
    where
        {{ file_name('own.path') }} = {{ file_name('given.path') }}
        or {{ begins('own.full_path', replace_matches('given.full_path', '\\.\\w+\\z') ~ " || '_'") }}
)

select
    run_id,
    source,
    full_path,
    min(path) as stands_in_for,
    bool_or(is_checked) as is_checked
from pairs
group by run_id, source, full_path
