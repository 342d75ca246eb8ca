models:
  - name: task_metrics
    description: >
      One row per experiment, variant, task and metric: the mean of the task's trials. `autopilot compare` pairs these
      means. It leaves out runs that have an `exclusion` in `run_details`, or that lack an experiment, a variant or a
      task.
    columns:
      - name: experiment_id
        data_type: varchar
        description: The experiment.
      - name: variant
        data_type: varchar
        description: The arm of the experiment.
      - name: task_id
        data_type: varchar
        description: The task.
      - name: metric
        data_type: varchar
        description: >
          `pass_rate`, a numeric column of `process_metrics` such as `tool_calls`, or a finding's name with `_rate`: the
          share of runs that have that finding at least once.
      - name: kind
        data_type: varchar
        description: "`outcome`, `process`, `usage` or `finding`. Outcomes and findings are rates, from 0 to 1."
      - name: position
        data_type: bigint
        description: "The metric's place in a listing. Sort by it; the numbers change when a metric is added."
      - name: runs
        data_type: bigint
        description: The trials in which the metric is known. A run with an unknown outcome leaves only `pass_rate`.
      - name: mean
        data_type: double
        description: The mean over those trials; null if there are none.
