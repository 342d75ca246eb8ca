models:
  - name: command_labels
    description: |
      One row per command of `shell_commands` that is not `is_indirect`, with its own labels. It tells `sed -i … &&
      pytest` from `pytest && sed -i …`.

      **Grain:** `run_id`, `source`, `idx` and `position` identify a row.

      ```sql
      -- Calls that edit after they test, so that the test says nothing of the edit
      select distinct run_id, source, idx
      from command_labels as test join command_labels as edit using (run_id, source, idx)
      where 'test' in test.labels and 'edit' in edit.labels and edit.position > test.position
      ```
    data_tests:
      - autopilot.one_row_per:
          name: autopilot_grain_of_command_labels
          arguments:
            columns: [run_id, source, idx, position]
    columns:
      - name: run_id
        data_type: varchar
        description: "{{ doc('autopilot_run_id') }}"
      - name: source
        data_type: varchar
        description: "{{ doc('autopilot_source') }}"
      - name: idx
        data_type: bigint
        description: "{{ doc('autopilot_idx') }} Never null."
      - name: position
        data_type: double
        description: "{{ doc('autopilot_position') }}"
      - name: labels
        data_type: varchar[]
        description: The labels that this command earns for its call, as in `step_labels`. Never null.
