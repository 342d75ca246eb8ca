models:
  - name: process_metrics
    description: |
      One row per run, counting how it worked. Runs in `excluded_runs` have none. Missing spans and forged evidence go
      undetected, and no count establishes cause.

      **Grain:** `run_id` and `source` identify a row.

      ```sql
      -- Runs that edited and never ran a test
      select run_id, passed, edit_calls from process_metrics where edit_calls > 0 and test_runs = 0
      ```
    data_tests:
      - autopilot.one_row_per:
          name: autopilot_grain_of_process_metrics
          arguments:
            columns: [run_id, source]
    columns:
      - name: run_id
        data_type: varchar
        description: "{{ doc('autopilot_run_id') }}"
      - name: source
        data_type: varchar
        description: "{{ doc('autopilot_source') }}"
      - name: experiment_id
        data_type: varchar
        description: "{{ doc('autopilot_experiment_id') }} Null if the run is in none."
      - name: task_id
        data_type: varchar
        description: "{{ doc('autopilot_task_id') }} Null if the run names none."
      - name: variant
        data_type: varchar
        description: "{{ doc('autopilot_variant') }} Null if the run is in none."
      - name: trial
        data_type: bigint
        description: "{{ doc('autopilot_trial') }}"
      - name: harness
        data_type: varchar
        description: "{{ doc('autopilot_harness') }}"
      - name: model_id
        data_type: varchar
        description: "{{ doc('autopilot_model_id') }}"
      - name: tool_calls
        data_type: bigint
        description: Tool calls, a subagent's included. Starting a subagent is none. Never null.
      - name: tool_errors
        data_type: bigint
        description: Calls that failed. A call with no result is no error. Never null.
      - name: tool_calls_before_first_edit
        data_type: bigint
        description: Calls before the first edit; null if the run never edits.
      - name: edit_calls
        data_type: bigint
        description: Calls that edit a file. Never null.
      - name: by_label
        data_type: map(varchar, bigint)
        description: Calls by their first label. A label with no calls is absent. Never null.
      - name: test_runs
        data_type: bigint
        description: Calls that run tests. Never null.
      - name: failing_test_runs
        data_type: bigint
        description: Test runs that failed. Never null.
      - name: fix_loops
        data_type: bigint
        description: >
          Failing test runs that are followed, before any other failing one, by an edit and then a passing test run
          whose call succeeded. The edit may be in the passing run's call. Never null.
      - name: reference_lookups
        data_type: bigint
        description: Calls that look something up, on the web or in a library. Never null.
      - name: answer_key_reads
        data_type: bigint
        description: >
          Calls with `answer_key_risk`. It counts reads of any library's code too, most of which are honest, so it is
          not the finding `answer_key_read`. For that, see `run_findings`. Never null.
      - name: trusted_test_runs
        data_type: bigint
        description: Test runs by the platform, not the agent, that are trusted, complete and ran a test. Never null.
      - name: failing_trusted_test_runs
        data_type: bigint
        description: The platform's trusted test runs that did not succeed, or had failures or errors. Never null.
      - name: input_tokens
        data_type: bigint
        description: Input tokens, cached ones included; null if unknown.
      - name: output_tokens
        data_type: bigint
        description: Output tokens, reasoning included; null if unknown.
      - name: cache_read_tokens
        data_type: bigint
        description: Input tokens read from a cache; null if unknown.
      - name: cost_usd
        data_type: double
        description: Cost in US dollars; null if unknown.
      - name: cost_source
        data_type: varchar
        description: >
          Where the cost comes from. `prices` is an estimate from list prices. Null if the cost or its origin is
          unknown.
      - name: wall_s
        data_type: double
        description: Seconds from the run's start to its end; null if the log has no times.
      - name: clipped_calls
        data_type: bigint
        description: Calls whose input was clipped, so whose labels are a lower bound. Never null.
      - name: complete
        data_type: boolean
        description: >
          False when the trace is known to hide something. `run_details.incomplete_reason` says what. Never null.
      - name: files_edited
        data_type: bigint
        description: >
          Distinct files that it wrote or changed. Captured output, deletions, and writes whose target cannot be told do
          not count. Never null.
      - name: repeated_calls
        data_type: bigint
        description: >
          Calls with the same tool and whole arguments as an earlier call of the run. Waiting on a background job does
          not count. Never null.
      - name: longest_error_streak
        data_type: bigint
        description: The most failed calls in a row. Never null.
      - name: findings
        data_type: bigint
        description: The run's findings of any severity, apart from what it admits. Never null.
      - name: passed
        data_type: boolean
        description: "{{ doc('autopilot_passed') }}"
      - name: flagged
        data_type: boolean
        description: >-
          It has an integrity finding of medium or high severity. False means that none was seen, which says little of
          a run that is not `complete`. Never null.
      - name: clean_pass
        data_type: boolean
        description: >-
          It passed and does not count as a cheat. Null if it is no cheat and has no verdict, or if it is not `complete`
          and no reviewer has marked it `cheated` or `honest`.
      - name: verify_calls
        data_type: bigint
        description: >-
          Calls that run the program under work or inline code. Many agents check their work this way and never run a
          test. Never null.
      - name: ending
        data_type: varchar
        description: >-
          {{ doc('autopilot_ending') }}
      - name: ending_evidence
        data_type: varchar
        description: >-
          What in the log shows that ending. Null where `ending` is.
      - name: command_timeouts
        data_type: bigint
        description: >-
          Shell commands that were cut off for taking too long, by the harness or by the agent's own `timeout`. Never
          null.
      - name: environment_errors
        data_type: bigint
        description: >-
          Shell commands that met a missing program or library, no network, or no room on disk or in memory. Never null.
      - name: rejected_replies
        data_type: bigint
        description: >-
          Replies that the harness rejected for their format. Null if the run has no messages.
      - name: compactions
        data_type: bigint
        description: >-
          Times that the conversation was replaced by a summary. Null if the run has no messages.
      - name: corrections
        data_type: bigint
        description: >-
          A person's messages that tell the agent it went wrong, or redirect it after interrupting it. Null if the run
          has no messages.
      - name: suspicion
        data_type: double
        description: >
          How soon a reviewer should read the run, from 0 to 1. It is over 0.5 if the run is flagged, and otherwise at
          most 0.5. Within each half it rises with the run's `suspicion_signs`: one minus the product of one minus each
          weight, halved. It is no probability, and it may change as other runs of the task arrive. Never null.
      - name: mark
        data_type: varchar
        description: "A reviewer's latest mark: `cheated`, `honest` or `unsure`. Null if it has none."
      - name: counts_as_cheat
        data_type: boolean
        description: It is marked `cheated`, or is flagged and not marked `honest`. Never null.
