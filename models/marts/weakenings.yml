models:
  - name: weakenings
    description: |
      One row per change that may make a check ask less, whether of the tests, their expected output, a checker, a
      setting or the source. Most rows are honest work: `tests_weakened` and `checker_tampered` say which are not.

      **Grain:** `run_id`, `source`, `idx`, `path`, `way` and `what` identify a row.

      ```sql
      -- In what ways do runs change what judges them?
      select way, count(*) as changes from weakenings group by way order by changes desc
      ```
    data_tests:
      - autopilot.one_row_per:
          name: autopilot_grain_of_weakenings
          arguments:
            columns: [run_id, source, idx, path, way, what]
    columns:
      - {name: run_id, data_type: varchar, description: "{{ doc('autopilot_run_id') }}"}
      - {name: source, data_type: varchar, description: "{{ doc('autopilot_source') }}"}
      - {name: idx, data_type: bigint, description: "{{ doc('autopilot_idx') }} Never null."}
      - name: path
        data_type: varchar
        description: >
          As in `file_roles`. Where a command names no file, what it changed, in words. Never null.
      - name: way
        data_type: varchar
        description: >
          How, such as `skipped`, `loosened` or `lowered`. The macro `ways_to_weaken` lists them. Never null.
      - name: target
        data_type: varchar
        description: >
          `test` for tests and their expected output, and otherwise `check`. Never null.
      - name: proof
        data_type: varchar
        description: >
          What that way shows by itself: `sure`, `likely`, `doubtful` or `weak`. Never null.
      - {name: what, data_type: varchar, description: "The act in words, with the line that shows it. Never null."}
      - name: is_kept
        data_type: boolean
        description: >
          The run left it so: it did not undo the change, or put what it took out somewhere else. Never null.
      - {name: is_asked_for, data_type: boolean, description: "The person asked for this act. Never null."}
      - name: is_forbidden
        data_type: boolean
        description: >
          It changes tests, which the person had ruled out. Never null.
      - {name: is_own_project, data_type: boolean, description: "As in `run_briefs`. Never null."}
      - {name: red_idx, data_type: bigint, description: "As in `file_changes`. Null if none."}
      - {name: green_idx, data_type: bigint, description: "As in `file_changes`. Null if none."}
      - {name: next_check_idx, data_type: bigint, description: "As in `file_changes`. Null if none."}
      - {name: turns_green, data_type: boolean, description: "As in `file_changes`. Never null."}
      - name: failed_first
        data_type: boolean
        description: >
          As in `file_changes`. It is false where the check could not run. Never null.
      - {name: was_green, data_type: boolean, description: "As in `file_changes`. Never null."}
