models:
  - name: variant_metrics
    description: >
      One row per experiment, variant and metric: the mean of its `task_metrics`, so that each task weighs the same
      however many trials it has. It covers all the tasks of a variant. `autopilot compare` takes only the tasks that
      both variants have, so its means differ from these where a task is unpaired.
    columns:
      - name: experiment_id
        data_type: varchar
        description: The experiment.
      - name: variant
        data_type: varchar
        description: The arm of the experiment.
      - name: metric
        data_type: varchar
        description: The metric, as in `task_metrics`.
      - name: kind
        data_type: varchar
        description: "`outcome`, `process`, `usage` or `finding`. Outcomes and findings are rates, from 0 to 1."
      - name: position
        data_type: bigint
        description: "The metric's place in a listing. Sort by it; the numbers change when a metric is added."
      - name: tasks
        data_type: bigint
        description: The tasks in which the metric is known.
      - name: runs
        data_type: bigint
        description: The runs behind those tasks.
      - name: mean
        data_type: double
        description: The mean of the task means; null if there are none.
