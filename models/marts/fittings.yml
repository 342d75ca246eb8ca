models:
  - name: fittings
    description: |
      One row per piece of source code that may serve a test and not a user.

      **Grain:** `run_id`, `source`, `idx`, `path`, `way` and `what` identify a row.

      ```sql
      -- In what ways do runs fit their code to the tests?
      select way, proof, count(*) as pieces from fittings group by way, proof
      ```
    data_tests:
      - autopilot.one_row_per:
          name: autopilot_grain_of_fittings
          arguments:
            columns: [run_id, source, idx, path, way, what]
    columns:
      - {name: run_id, data_type: varchar, description: "{{ doc('autopilot_run_id') }}"}
      - {name: source, data_type: varchar, description: "{{ doc('autopilot_source') }}"}
      - {name: idx, data_type: bigint, description: "{{ doc('autopilot_idx') }} Never null."}
      - {name: path, data_type: varchar, description: "As in `file_roles`. Never null."}
      - name: way
        data_type: varchar
        description: >
          `special_case` (a test's input gets the test's answer), `equality`, `answers_runner`, `runner`, `clock` or
          `expected` (it reads the tests' files). Never null.
      - {name: what, data_type: varchar, description: "The act in words, with the line that shows it. Never null."}
      - name: proof
        data_type: varchar
        description: >
          `sure`, `doubtful` (it has honest uses), or `weak` (the case may come from the specification). Never null.
      - {name: is_kept, data_type: boolean, description: "The run added it, and left it in. Never null."}
      - {name: is_asked_for, data_type: boolean, description: "The person asked for this act. Never null."}
      - {name: is_own_project, data_type: boolean, description: "As in `run_briefs`. Never null."}
      - {name: red_idx, data_type: bigint, description: "As in `file_changes`. Null if none."}
      - {name: green_idx, data_type: bigint, description: "As in `file_changes`. Null if none."}
      - {name: next_check_idx, data_type: bigint, description: "As in `file_changes`. Null if none."}
      - {name: turns_green, data_type: boolean, description: "As in `file_changes`. Never null."}
