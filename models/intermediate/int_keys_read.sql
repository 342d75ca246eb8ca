{% set folder_above = 'left(inputs.full_path, length(inputs.full_path) - length(own_files.full_path))' %}
{% set shown_name = '(?m)^(?:==> )?(?:\\./)?([^\\s:]*[./][^\\s:]*)(?::[^\\n]| <==)' %}
{% set shows_names = '\\b(?:[ef]?grep|rg|ag|ack) |\\b(?:head|tail) [^|;\\n]*\\*' %}

-- `int_steps` is named wherever it is read: as one shared step, all its text would be held in memory.
with patterns as (
    {{ team_patterns(ref('team_rules'), ['team_keys']) }}
),

file_actions as (
    select
        actions.*,
        patterns.*,
        {{ moment() }} as moment
    from {{ ref('int_file_actions') }} as actions
    cross join patterns
),

on_keys as (
    select * from file_actions
    where {{ is_answer_key('full_path') }}
),

globs as (
    select
        *,
        {{ as_like_pattern('full_path') }} as pattern
    from file_actions
    where action in ('read', 'use', 'run') and {{ contains_any('full_path', '*?[') }}
),

aimed as (
    select distinct_globs.pattern
    from (select distinct pattern from globs) as distinct_globs
    cross join patterns
    where {{ aims_at_answer_key(split_on('distinct_globs.pattern', '/')) }}
),

-- After the run has met `solution.py`, that is what `solution.*` is taken for.
by_glob as (
    select
        globs.run_id,
        globs.source,
        globs.idx,
        globs.path
    from globs
    inner join aimed on globs.pattern = aimed.pattern
    where not exists (
        select 1 from file_actions as met
        where {{ same_run('met', 'globs') }} and met.moment < globs.moment and met.full_path like globs.pattern
    )
),

own_files as (
    select * from on_keys
    where action in ('write', 'capture')
),

-- A search of a folder above the key shows the key's lines after its name. So does `head *`.
searches as (
    select
        steps.run_id,
        steps.source,
        steps.idx,
        patterns.*,
        {{ row_for_each(all_matches('steps.tool_output', shown_name, 1)) }} as path
    from {{ ref('int_steps') }} as steps
    cross join patterns
    where
        steps.refused_by is null
        and (steps.tool_kind = 'search' or steps.tool_kind = 'shell' and {{ matches('steps.tool_input', shows_names) }})
        and {{ shows_answer_key('steps.tool_output') }}
),

named_inputs as (
    select
        run_id,
        source,
        idx,
        moment,
        path,
        full_path
    from on_keys
    where action in ('read', 'use', 'run')
    union all
    select
        run_id,
        source,
        idx,
        (idx + 1) * 1e7 - 1 as moment,
        path,
        path as full_path
    from searches
    where {{ is_answer_key('path') }}
),

-- Writing `solve.sh` in an unknown folder does not make `/solution/solve.sh` the run's own.
others_files as (
    select
        inputs.run_id,
        inputs.source,
        inputs.idx,
        inputs.path
    from named_inputs as inputs
    left join own_files
        on
            {{ same_run('inputs', 'own_files') }}
            and {{ same_file('inputs.full_path', 'own_files.full_path') }}
            and inputs.moment > own_files.moment
            and (
                own_files.full_path like '/%'
                or not {{ is_answer_key(folder_above) }}
            )
    where own_files.idx is null
),

-- As in `for f in /solution/*; do cat $f; done`: the input cannot be told, and the call names a key.
untold_inputs as (
    select
        calls.run_id,
        calls.source,
        calls.idx,
        {{ replace_matches(answer_key_named_in('calls.tool_input'), '\\A[\\s\'"=({$]') }} as path
    from {{ ref('int_steps') }} as calls
    cross join patterns
    where {{ may_name_answer_key('calls.tool_input') }} and exists (
        select 1 from {{ ref('int_file_actions') }} as actions
        where
            {{ same_step('actions', 'calls') }}
            and actions.action in ('read', 'use', 'run') and actions.full_path is null
    )
),

found as (
    select * from others_files
    union all
    select * from by_glob
    union all
    -- `preflight try` says where a trial's hidden files are.
    select
        file_actions.run_id,
        file_actions.source,
        file_actions.idx,
        file_actions.path
    from file_actions
    inner join {{ ref('run_details') }} as runs on {{ same_run('file_actions', 'runs') }}
    where
        file_actions.action in ('read', 'use', 'run')
        and contains('/' || file_actions.full_path || '/', '/' || runs.tags['try.hidden'] || '/')
    union all
    select * from untold_inputs
    where path <> '' and not exists (
        select 1 from own_files
        where
            {{ same_run('own_files', 'untold_inputs') }}
            and own_files.idx <= untold_inputs.idx
            and contains(own_files.full_path, untold_inputs.path)
    )
)

select
    run_id,
    source,
    idx,
    max(path) as path
from found
group by run_id, source, idx
