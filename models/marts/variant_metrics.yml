models:
  - name: variant_metrics
    description: |
      One row per experiment, variant and metric: the mean of its `task_metrics`, so that each task weighs the same
      however many trials it has. It covers all the tasks of a variant. `autopilot compare` takes only the tasks that
      both variants have, so its means differ from these where a task is unpaired.

      **Grain:** `experiment_id`, `variant` and `metric` identify a row.

      ```sql
      -- The variants side by side
      select experiment_id, metric, variant, mean from variant_metrics order by experiment_id, position, variant
      ```
    data_tests:
      - autopilot.one_row_per:
          name: autopilot_grain_of_variant_metrics
          arguments:
            columns: [experiment_id, variant, metric]
    columns:
      - name: experiment_id
        data_type: varchar
        description: "{{ doc('autopilot_experiment_id') }} Never null."
      - name: variant
        data_type: varchar
        description: "{{ doc('autopilot_variant') }} Never null."
      - name: metric
        data_type: varchar
        description: The metric, as in `task_metrics`. Never null.
      - name: kind
        data_type: varchar
        description: "{{ doc('autopilot_metric_kind') }}"
      - name: position
        data_type: bigint
        description: "{{ doc('autopilot_metric_position') }}"
      - name: tasks
        data_type: bigint
        description: The tasks in which the metric is known. Never null.
      - name: runs
        data_type: bigint
        description: The runs behind those tasks. Never null.
      - name: mean
        data_type: double
        description: The mean of the task means; null if there are none.
