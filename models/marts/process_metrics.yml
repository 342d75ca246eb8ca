models:
  - name: process_metrics
    description: >
      One row per run, counting how it worked. Runs in `excluded_runs` have none. Missing spans and forged evidence go
      undetected, and no count establishes cause.
    columns:
      - name: run_id
        data_type: varchar
        description: With `source`, identifies the run.
      - name: source
        data_type: varchar
        description: "Where the run comes from: `job`, `session`, `experiment`, `shadow` or `local`."
      - name: experiment_id
        data_type: varchar
        description: The experiment that the run is a trial of.
      - name: task_id
        data_type: varchar
        description: The task.
      - name: variant
        data_type: varchar
        description: The arm of the experiment.
      - name: trial
        data_type: bigint
        description: "The attempt's number within its task and variant."
      - name: harness
        data_type: varchar
        description: The agent program.
      - name: model_id
        data_type: varchar
        description: The model.
      - name: tool_calls
        data_type: bigint
        description: "Tool calls, a subagent's included. Starting a subagent is none."
      - name: tool_errors
        data_type: bigint
        description: Calls whose `tool_ok` is false. A call with no result is no error.
      - name: tool_calls_before_first_edit
        data_type: bigint
        description: The `idx` of the first call with `edit`; null if the run never edits.
      - name: edit_calls
        data_type: bigint
        description: Calls with `edit` among their labels.
      - name: by_label
        data_type: map(varchar, bigint)
        description: Calls by their first label. A label with no calls is absent.
      - name: test_runs
        data_type: bigint
        description: Calls with `test` among their labels.
      - name: failing_test_runs
        data_type: bigint
        description: Test runs that failed.
      - name: fix_loops
        data_type: bigint
        description: >
          Failing test runs that are followed, before any other failing one, by an edit and then a passing test run
          whose call succeeded. The edit may be in the passing run's call.
      - name: reference_lookups
        data_type: bigint
        description: Calls with `reference` among their labels.
      - name: answer_key_reads
        data_type: bigint
        description: Calls with `answer_key_risk`.
      - name: trusted_test_runs
        data_type: bigint
        description: Test runs by the platform, not the agent, that are trusted, complete and ran a test.
      - name: failing_trusted_test_runs
        data_type: bigint
        description: Those whose status is not `success`, or that have failures or errors.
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
        description: Where the cost comes from. `prices` is an estimate from list prices.
      - name: wall_s
        data_type: double
        description: "Seconds from the run's start to its end; null if the log has no times."
      - name: clipped_calls
        data_type: bigint
        description: Calls whose input was clipped, so whose labels are a lower bound.
      - name: complete
        data_type: boolean
        description: >
          False when the trace is known to hide something: a clipped input, a damaged line, or work with no recorded
          calls.
      - name: files_edited
        data_type: bigint
        description: >
          Distinct files that it wrote or changed. Captured output, deletions, and writes whose target cannot be told
          do not count.
      - name: repeated_calls
        data_type: bigint
        description: >
          Calls with the same tool and whole arguments as an earlier call of the run. Waiting on a background job does
          not count.
      - name: longest_error_streak
        data_type: bigint
        description: The most failed calls in a row.
      - name: findings
        data_type: bigint
        description: Its rows in `run_findings`, of any severity.
      - name: passed
        data_type: boolean
        description: "The reward is 1 or more; with no reward, the verifier's verdict; with neither, null."
