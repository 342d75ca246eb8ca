models:
  - name: excluded_runs
    description: |
      One row per run that `process_metrics` and `run_findings` leave out. Rows that are exact copies count once, and
      are no conflict.

      **Grain:** `run_id` and `source` identify a row.

      ```sql
      -- Why are runs left out?
      select reason, count(*) as runs from excluded_runs group by reason
      ```
    data_tests:
      - autopilot.one_row_per:
          name: autopilot_grain_of_excluded_runs
          arguments:
            columns: [run_id, source]
    columns:
      - name: run_id
        data_type: varchar
        description: "{{ doc('autopilot_run_id') }}"
      - name: source
        data_type: varchar
        description: "{{ doc('autopilot_source') }}"
      - name: reason
        data_type: varchar
        description: >
          The first that holds of `conflicting run rows` (two different rows in `runs`), `conflicting spans` (two
          different spans with one id) and `truncated`. Never null.
