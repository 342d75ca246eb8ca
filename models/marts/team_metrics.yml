models:
  - name: team_metrics
    description: |
      One row per run and metric of your team's own: the rows of each `metric_<name>` model, for the runs in
      `process_metrics`. It is empty until you add one. A run with no row here has an unknown value, not zero.

      **Grain:** `run_id`, `source` and `metric` identify a row.

      ```sql
      -- How many metrics has your team added, and how many of their values are known?
      select count(distinct metric) as metrics, count(value) as known_values from team_metrics
      ```
    data_tests:
      - autopilot.one_row_per:
          name: autopilot_grain_of_team_metrics
          arguments:
            columns: [run_id, source, metric]
    columns:
      - {name: run_id, data_type: varchar, description: "With `source`, identifies the run. Never null."}
      - {name: source, data_type: varchar, description: "Where the run comes from. Never null."}
      - {name: metric, data_type: varchar, description: "The model's name without `metric_`. Never null."}
      - name: value
        data_type: double
        description: The run's figure. Null if the model gives null, NaN, or a number of 1e15 or more in size.
