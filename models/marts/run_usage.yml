models:
  - name: run_usage
    description: |
      One row per run, with what `daily_usage` adds up.

      **Grain:** `run_id` and `source` identify a row.

      ```sql
      -- The dearest runs
      select run_id, repo, known_cost_usd from run_usage order by known_cost_usd desc nulls last limit 10
      ```
    data_tests:
      - autopilot.one_row_per:
          name: autopilot_grain_of_run_usage
          arguments:
            columns: [run_id, source]
    columns:
      - {name: run_id, data_type: varchar, description: "{{ doc('autopilot_run_id') }}"}
      - {name: source, data_type: varchar, description: "{{ doc('autopilot_source') }}"}
      - {name: day, data_type: date, description: "As in `run_details`. Null if unknown."}
      - {name: harness, data_type: varchar, description: "As in `run_details`. Null if unknown."}
      - {name: harness_version, data_type: varchar, description: "As in `run_details`. Null if unknown."}
      - {name: model_id, data_type: varchar, description: "As in `run_details`. Null if unknown."}
      - name: repo
        data_type: varchar
        description: >
          As in `run_details`, but a bare `name` becomes `owner/name` if the plane has just one such. Null if unknown.
      - {name: experiment_id, data_type: varchar, description: "As in `run_details`. Null if unknown."}
      - {name: task_id, data_type: varchar, description: "As in `run_details`. Null if unknown."}
      - name: tags
        data_type: map(varchar, varchar)
        description: >
          As in `run_details`. Never null.
      - name: is_session
        data_type: boolean
        description: >
          It is everyday work, and no trial of a benchmark's or an experiment's task. Never null.
      - {name: input_tokens, data_type: bigint, description: "As in `process_metrics`. Null if unknown."}
      - {name: output_tokens, data_type: bigint, description: "As in `process_metrics`. Null if unknown."}
      - {name: cache_read_tokens, data_type: bigint, description: "As in `process_metrics`. Null if unknown."}
      - name: known_cost_usd
        data_type: double
        description: >
          Its cost, or that of its requests that have a price. Null if none has.
      - {name: is_cost_whole, data_type: boolean, description: "All of its cost is known. Never null."}
      - {name: tool_calls, data_type: bigint, description: "As in `process_metrics`. Null if unknown."}
      - {name: tool_errors, data_type: bigint, description: "As in `process_metrics`. Null if unknown."}
      - {name: has_tests, data_type: boolean, description: "It ran a test. Never null."}
      - {name: has_findings, data_type: boolean, description: "It has a finding. Never null."}
      - {name: flagged, data_type: boolean, description: "A finding flags it. Never null."}
      - {name: complete, data_type: boolean, description: "Its trace is known to be whole. Never null."}
