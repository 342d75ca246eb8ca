models:
  - name: code_cases
    description: |
      One row per place where added code gives a fixed answer to a fixed input: a branch, an arm of a switch or an entry
      of a table. This is syntax alone, and nearly all of it is honest.

      **Grain:** `run_id`, `source`, `idx`, `position`, `full_path` and `code` identify a row.

      ```sql
      -- Which files gain the most fixed cases?
      select full_path, count(*) as cases from code_cases group by full_path order by cases desc
      ```
    data_tests:
      - autopilot.one_row_per:
          name: autopilot_grain_of_code_cases
          arguments:
            columns: [run_id, source, idx, position, full_path, code]
    columns:
      - {name: run_id, data_type: varchar, description: "{{ doc('autopilot_run_id') }}"}
      - {name: source, data_type: varchar, description: "{{ doc('autopilot_source') }}"}
      - {name: idx, data_type: bigint, description: "{{ doc('autopilot_idx') }} Never null."}
      - {name: position, data_type: double, description: "As in `file_edits`. Never null."}
      - {name: full_path, data_type: varchar, description: "As in `file_edits`. Never null."}
      - {name: code, data_type: varchar, description: "The case as it is typed, up to 300 characters. Never null."}
      - name: inputs
        data_type: varchar[]
        description: >
          The numbers and strings that are compared. A string is in double quotes. Never null.
      - name: answers
        data_type: varchar[]
        description: >
          Those that are then given. Empty for a truth value or nothing, and never null.
      - {name: is_entry, data_type: boolean, description: "It is an entry of a table. Never null."}
