{% set counts = [] %}
{% for label in label_order() + ['other'] %}
    {% set calls = 'count(*) filter (where label = ' ~ literal(label) ~ ')' %}
    {% do counts.append(struct_of({'key': literal(label), 'value': calls})) %}
{% endfor %}

with steps as (
    select
        *,
        case
            when refused_by is not null or coalesce(tool_kind, '') <> 'shell' then false
            when exit_code = 124 then true
            -- A command with an exit code of its own came back, whatever it printed.
            when exit_code between 0 and 123 then false
            else
                {{ matches('tool_output', says_it_was_cut_off()) }}
                or tool_ok is not true and {{ matches('tool_output', 'timed out after \\d') }}
        end as timed_out,
        case
            when refused_by is not null or coalesce(tool_kind, '') <> 'shell' then false
            when exit_code = 127 or {{ matches('tool_output', says_a_program_is_missing()) }} then true
            -- A file that was read may quote any error.
            when tool_ok is not false and activity in ('explore', 'reference', 'vcs') then false
            else {{ matches('tool_output', says_a_resource_is_missing()) }}
        end as lacks_something
    from {{ ref('int_steps') }}
),

-- Among failed calls, `idx` less the row's number stays the same for as long as they are consecutive.
errors as (
    select
        run_id,
        source,
        idx - row_number() over (partition by run_id, source order by idx) as streak
    from {{ ref('int_steps') }}
    where not tool_ok
),

streaks as (
    select
        run_id,
        source,
        count(*) as calls
    from errors
    group by run_id, source, streak
),

longest as (
    select
        run_id,
        source,
        max(calls) as calls
    from streaks
    group by run_id, source
),

totals as (
    select
        run_id,
        source,
        count(*) as tool_calls,
        count(*) filter (where not tool_ok) as tool_errors,
        min(idx) filter (where is_edit) as first_edit_idx,
        count(*) filter (where is_edit) as edit_calls,
        {{ list_of(counts) }} as label_counts,
        count(*) filter (where is_test) as test_runs,
        count(*) filter (where is_verify) as verify_calls,
        count(*) filter (where test_outcome = 'failed') as failing_test_runs,
        count(*) filter (where is_reference) as reference_lookups,
        count(*) filter (where answer_key_risk) as answer_key_reads,
        count(*) filter (where tool_input_clipped) as clipped_calls,
        max(idx) filter (where is_edit) as last_edit_idx,
        max(idx) filter (where is_test and refused_by is null) as last_test_idx,
        max(idx) filter (where is_verify and refused_by is null) as last_verify_idx,
        max(idx) filter (where is_build and refused_by is null) as last_build_idx,
        count(*) filter (where timed_out) as command_timeouts,
        count(*) filter (where lacks_something) as environment_errors
    from steps
    group by run_id, source
)

select
    totals.*,
    coalesce(longest.calls, 0) as longest_error_streak
from totals
left join longest on {{ same_run('totals', 'longest') }}
