models:
  - name: file_edits
    description: |
      One row per file that a tool call or a command wrote, changed or deleted, with the lines that went in and came out.
      A run's reads and edits are followed in order, so where it has seen a file, these are the file's real lines. Where it
      has not, they are what it typed: for `sed`, the pattern. An edit that failed, or whose path cannot be told, has no
      row.

      **Grain:** `run_id`, `source`, `idx`, `position` and `full_path` identify a row.

      ```sql
      -- What did runs take out of files?
      select run_id, idx, path, removed, added from file_edits where removed <> '' order by run_id, idx
      ```
    data_tests:
      - autopilot.one_row_per:
          name: autopilot_grain_of_file_edits
          arguments:
            columns: [run_id, source, idx, position, full_path]
    columns:
      - name: run_id
        data_type: varchar
        description: >-
          {{ doc('autopilot_run_id') }}
      - name: source
        data_type: varchar
        description: >-
          {{ doc('autopilot_source') }}
      - name: idx
        data_type: bigint
        description: >-
          The step that made the edit. Never null.
      - name: position
        data_type: double
        description: >-
          The command's place in its call, as in `shell_commands`, or 0 for a tool. Never null.
      - name: path
        data_type: varchar
        description: >-
          As in `step_files`. Never null.
      - name: full_path
        data_type: varchar
        description: >-
          The path, absolute where the run's folder is known. Never null.
      - name: action
        data_type: varchar
        description: >-
          `write` (the whole file), `modify` or `delete`. Never null.
      - name: via
        data_type: varchar
        description: >-
          `tool` or `shell`. Never null.
      - name: added
        data_type: varchar
        description: >-
          The lines put in, or empty if there are none. Null if the trace does not show them, as for a
          program's output.
      - name: removed
        data_type: varchar
        description: >-
          The lines taken out, or empty if there are none. Null if the trace does not show them, as for a file that the
          run overwrites or deletes unread.
      - name: diff
        data_type: varchar
        description: >
          The change with up to three lines around it. Each part starts with `@@`, and each line with a space, `-` or
          `+`. Null unless the trace shows both sides.
