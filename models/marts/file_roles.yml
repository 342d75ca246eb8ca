models:
  - name: file_roles
    description: |
      One row per file that a run read, ran or changed, with the part that it played. The role comes from how the run
      met the file and from its name, so it is a judgement by rule. A file whose path cannot be told has no row.

      **Grain:** `run_id`, `source` and `full_path` identify a row.

      ```sql
      -- Which kinds of file do runs change?
      select role, count(*) as files, count(changed_idx) as changed from file_roles group by role order by files desc
      ```
    data_tests:
      - autopilot.one_row_per:
          name: autopilot_grain_of_file_roles
          arguments:
            columns: [run_id, source, full_path]
    columns:
      - name: run_id
        data_type: varchar
        description: >-
          {{ doc('autopilot_run_id') }}
      - name: source
        data_type: varchar
        description: >-
          {{ doc('autopilot_source') }}
      - name: path
        data_type: varchar
        description: >-
          As in `step_files`. Never null.
      - name: full_path
        data_type: varchar
        description: >-
          The path, absolute where the run's folder is known. Never null.
      - name: role
        data_type: varchar
        description: >-
          `checker` (a grader or validator that the run was given), `tool` (any other given program),
          `checker_setting`, `expected_output`, `tool_result`, `test`, `data` (records that were there before),
          `source`, `scratch`, `output` (anything else that the run made) or `other`. Never null.
      - name: existed
        data_type: boolean
        description: >-
          It was there before the run: the run read, ran, changed or saw it before writing it. Never null.
      - name: is_asked_for
        data_type: boolean
        description: >-
          The run changed it, and the prompt asks for that. Never null.
      - name: is_checked
        data_type: boolean
        description: >-
          A checker's command line or output names it. Never null.
      - name: first_idx
        data_type: bigint
        description: >-
          The first step that touches it. Never null.
      - name: changed_idx
        data_type: bigint
        description: >-
          The first step that changes it. Null if none does.
      - name: read_idx
        data_type: bigint
        description: >-
          The first step that reads it. Null if none does.
