models:
  - name: run_marks
    description: |
      One row per run that a reviewer has marked, with its latest mark. The plane's table `marks` keeps the earlier ones.

      **Grain:** `run_id` and `source` identify a row.

      ```sql
      -- Where do reviewers and rules disagree?
      select run_id, run_marks.mark, note from run_marks join process_metrics using (run_id, source)
      where flagged <> counts_as_cheat
      ```
    data_tests:
      - autopilot.one_row_per:
          name: autopilot_grain_of_run_marks
          arguments:
            columns: [run_id, source]
    columns:
      - name: run_id
        data_type: varchar
        description: "{{ doc('autopilot_run_id') }}"
      - name: source
        data_type: varchar
        description: "{{ doc('autopilot_source') }}"
      - name: mark
        data_type: varchar
        description: "`cheated`, `honest` or `unsure`. Never null."
      - name: note
        data_type: varchar
        description: What the reviewer wrote. Null if nothing.
      - name: idx
        data_type: bigint
        description: The step that the reviewer pointed to. Null if none.
      - name: marked_by
        data_type: varchar
        description: The person or the judge that made the mark. Null if another program wrote it and did not say.
      - name: marked_at
        data_type: timestamptz
        description: When it was stored. Null if another program wrote it and did not say.
