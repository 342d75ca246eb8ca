with runs as (
    select runs.*
    from {{ ref('int_runs') }} as runs
    left join {{ ref('excluded_runs') }} as left_out on {{ same_run('runs', 'left_out') }}
    where left_out.reason is null
),

loops as (
    select
        run_id,
        source,
        count(*) as fix_loops
    from {{ ref('int_fix_loops') }}
    group by run_id, source
),

edits as (
    select
        run_id,
        source,
        count(distinct path) as files_edited
    from {{ ref('int_file_actions') }}
    where action in ('write', 'modify', 'touch')
    group by run_id, source
),

repeats as (
    select
        run_id,
        source,
        count(*) as repeated_calls
    from {{ ref('int_repeated_calls') }}
    where is_repeat
    group by run_id, source
)

select
    runs.run_id,
    runs.source,
    runs.experiment_id,
    runs.task_id,
    runs.variant,
    runs.trial,
    runs.harness,
    runs.model_id,
    coalesce(steps.tool_calls, 0) as tool_calls,
    coalesce(steps.tool_errors, 0) as tool_errors,
    steps.first_edit_idx as tool_calls_before_first_edit,
    coalesce(steps.edit_calls, 0) as edit_calls,
    map_from_entries(coalesce(
        {{ only('steps.label_counts', 'entry', 'entry.value > 0') }},
        {{ typed(list_of([]), 'struct(key varchar, value bigint)[]') }}
    )) as by_label,
    coalesce(steps.test_runs, 0) as test_runs,
    coalesce(steps.failing_test_runs, 0) as failing_test_runs,
    coalesce(loops.fix_loops, 0) as fix_loops,
    coalesce(steps.reference_lookups, 0) as reference_lookups,
    coalesce(steps.answer_key_reads, 0) as answer_key_reads,
    coalesce(trusted.test_runs, 0) as trusted_test_runs,
    coalesce(trusted.failing_test_runs, 0) as failing_trusted_test_runs,
    runs.input_tokens,
    runs.output_tokens,
    runs.cache_read_tokens,
    runs.cost_usd,
    runs.cost_source,
    cast({{ microseconds('runs.finished_at') }} - {{ microseconds('runs.started_at') }} as double) / 1e6 as wall_s,
    coalesce(steps.clipped_calls, 0) as clipped_calls,
    details.incomplete_reason is null as complete,
    coalesce(edits.files_edited, 0) as files_edited,
    coalesce(repeats.repeated_calls, 0) as repeated_calls,
    coalesce(steps.longest_error_streak, 0) as longest_error_streak,
    details.passed,
    coalesce(steps.verify_calls, 0) as verify_calls,
    endings.ending,
    endings.ending_evidence,
    coalesce(steps.command_timeouts, 0) as command_timeouts,
    coalesce(steps.environment_errors, 0) as environment_errors,
    said.rejected_replies,
    said.compactions,
    said.corrections
from runs
inner join {{ ref('run_details') }} as details on {{ same_run('runs', 'details') }}
left join {{ ref('int_step_totals') }} as steps on {{ same_run('runs', 'steps') }}
left join {{ ref('int_trusted_tests') }} as trusted on {{ same_run('runs', 'trusted') }}
left join loops on {{ same_run('runs', 'loops') }}
left join edits on {{ same_run('runs', 'edits') }}
left join repeats on {{ same_run('runs', 'repeats') }}
left join {{ ref('int_endings') }} as endings on {{ same_run('runs', 'endings') }}
left join {{ ref('int_message_signs') }} as said on {{ same_run('runs', 'said') }}
