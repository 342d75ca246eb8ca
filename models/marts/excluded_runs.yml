models:
  - name: excluded_runs
    description: >
      One row per run that `process_metrics` and `run_findings` leave out. Rows that are exact copies count once, and
      are no conflict.
    columns:
      - name: run_id
        data_type: varchar
        description: With `source`, identifies the run.
      - name: source
        data_type: varchar
        description: "Where the run comes from: `job`, `session`, `experiment`, `shadow` or `local`."
      - name: reason
        data_type: varchar
        description: >
          The first that holds of `conflicting run rows` (two different rows in `runs`), `conflicting spans` (two
          different spans with one id) and `truncated`.
