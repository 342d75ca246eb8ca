models:
  - name: step_files
    description: |
      One row per file that a step read, wrote or deleted, by a tool or through the shell. It shows what the call names:
      what a program or script touches by itself is unseen. A call that was refused, failed or never ran
      touches nothing.

      **Grain:** `run_id`, `source`, `idx`, `path`, `action` and `via` identify a row.

      ```sql
      -- The files that are written most
      select path, count(*) as writes from step_files
      where action = 'write' and path is not null group by path order by writes desc limit 20
      ```
    data_tests:
      - autopilot.one_row_per:
          name: autopilot_grain_of_step_files
          arguments:
            columns: [run_id, source, idx, path, action, via]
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
      - name: path
        data_type: varchar
        description: >
          Relative to the run's folder, with `cd` followed and `..` resolved; absolute if it is outside that folder or
          the folder is unknown. A glob stays as typed. A folder whose files a formatter or an archive may write ends in
          a slash. Null for a write or deletion whose target cannot be told.
      - name: action
        data_type: varchar
        description: "`read`, `write` or `delete`. Never null."
      - name: via
        data_type: varchar
        description: "`tool` or `shell`. Never null."
