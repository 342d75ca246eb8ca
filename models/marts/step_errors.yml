models:
  - name: step_errors
    description: |
      One row per call that failed and said why. A failing test is left out, as is a call that a person refused.

      **Grain:** `run_id`, `source` and `idx` identify a row.

      ```sql
      -- The errors that most runs meet
      select signature, count(distinct run_id) as runs from step_errors group by signature order by runs desc limit 10
      ```
    data_tests:
      - autopilot.one_row_per:
          name: autopilot_grain_of_step_errors
          arguments:
            columns: [run_id, source, idx]
    columns:
      - {name: run_id, data_type: varchar, description: "{{ doc('autopilot_run_id') }}"}
      - {name: source, data_type: varchar, description: "{{ doc('autopilot_source') }}"}
      - {name: idx, data_type: bigint, description: "{{ doc('autopilot_idx') }} Never null."}
      - {name: tool_name, data_type: varchar, description: "The tool. Null if the log does not say."}
      - {name: quote, data_type: varchar, description: "The line of its output that gives the cause. Never null."}
      - {name: signature, data_type: varchar, description: "That line less its paths and numbers. Never null."}
      - name: tokens
        data_type: bigint
        description: >
          The tokens of the request that answered it, cache reads included, shared among the errors that it answered.
          Null if the log does not time its requests.
      - {name: failed_call, data_type: varchar, description: "The start of its command or path. Null if it has none."}
      - name: next_success
        data_type: varchar
        description: >
          The start of the call that next succeeded at the same thing, within four steps. Null if none did, or if it was
          the same call again.
