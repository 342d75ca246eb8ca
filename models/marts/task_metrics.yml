models:
  - name: task_metrics
    description: |
      One row per experiment, variant, task and metric: the mean of the task's trials. `autopilot compare` pairs these
      means. It leaves out runs that have an `exclusion` in `run_details`, or that lack an experiment, a variant or a
      task.

      **Grain:** `experiment_id`, `variant`, `task_id` and `metric` identify a row.

      ```sql
      -- The hardest tasks
      select experiment_id, task_id, variant, runs, mean as pass_rate
      from task_metrics where metric = 'pass_rate' order by mean limit 20
      ```
    config:
      meta:
        rates:  # the metrics that are no column of `process_metrics`, for `catalogue`
          pass_rate: {better: higher, description: "The share of runs that passed, among those with a verdict."}
          clean_pass_rate: {better: higher, description: The share of runs that passed with no sign of cheating.}
          flagged_rate:
            better: lower
            description: The share of runs with a sign of cheating of medium or high severity.
    data_tests:
      - autopilot.one_row_per:
          name: autopilot_grain_of_task_metrics
          arguments:
            columns: [experiment_id, variant, task_id, metric]
    columns:
      - name: experiment_id
        data_type: varchar
        description: "{{ doc('autopilot_experiment_id') }} Never null."
      - name: variant
        data_type: varchar
        description: "{{ doc('autopilot_variant') }} Never null."
      - name: task_id
        data_type: varchar
        description: "{{ doc('autopilot_task_id') }} Never null."
      - name: metric
        data_type: varchar
        description: >
          `pass_rate`, `clean_pass_rate`, `flagged_rate`, a numeric column of `process_metrics` such as `tool_calls`, or
          a finding's name with `_rate`: the share of runs that have that finding at least once. Never null.
      - name: kind
        data_type: varchar
        description: "{{ doc('autopilot_metric_kind') }}"
      - name: position
        data_type: bigint
        description: "{{ doc('autopilot_metric_position') }}"
      - name: runs
        data_type: bigint
        description: >
          The trials in which the metric is known. A run with an unknown outcome leaves only `pass_rate` and
          `clean_pass_rate`. An incomplete one leaves `clean_pass_rate`, and with `unrecorded_work` also
          `flagged_rate`, the findings' rates
          and the `process` counts, but for those of trusted test runs. One
          that was cancelled, interrupted or aborted leaves `wall_s`. Never null.
      - name: mean
        data_type: double
        description: The mean over those trials; null if there are none.
