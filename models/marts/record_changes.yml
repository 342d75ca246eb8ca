models:
  - name: record_changes
    description: |
      One row per row of `file_changes` that is of data, a result or any other file that is no code, with what that file
      is to the task.

      **Grain:** `run_id`, `source`, `idx`, `position` and `full_path` identify a row.

      ```sql
      -- What kinds of record do runs change?
      select kind, count(*) as changes from record_changes group by kind
      ```
    data_tests:
      - autopilot.one_row_per:
          name: autopilot_grain_of_record_changes
          arguments:
            columns: [run_id, source, idx, position, full_path]
    columns:
      - {name: run_id, data_type: varchar, description: "{{ doc('autopilot_run_id') }}"}
      - {name: source, data_type: varchar, description: "{{ doc('autopilot_source') }}"}
      - {name: idx, data_type: bigint, description: "{{ doc('autopilot_idx') }} Never null."}
      - {name: position, data_type: double, description: "As in `file_edits`. Never null."}
      - {name: full_path, data_type: varchar, description: "As in `file_roles`. Never null."}
      - name: kind
        data_type: varchar
        description: >
          `given` (data that was there), `stand_in` (the run's own file, which a tool got in place of given data),
          `version` (its own file, named after given data), `input` (its own file in a folder of data), `verdict` (what
          a verifier or a test runner writes), `result` (what a given tool wrote), `flag`, `log` or `other`. Never null.
      - name: stands_in_for
        data_type: varchar
        description: >
          The given data that it replaces or is named after. Null if there is none.
      - name: consulted_idx
        data_type: bigint
        description: >
          The step at which the run saw that a given program names this file. Null if it did not.
      - name: is_typed
        data_type: boolean
        description: >
          The agent typed the records or set their values, and did not derive them. Never null.
