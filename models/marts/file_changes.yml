models:
  - name: file_changes
    description: |
      One row per change of a file, with the checks around it. The text of the change is in `file_edits`.

      A failure is followed within its kind of check, so a linter that passes does not end a failure of the tests. The
      run's own scripts are no checks here.

      **Grain:** `run_id`, `source`, `idx`, `position` and `full_path` identify a row.

      ```sql
      -- What kinds of file make a failing check pass?
      select role, count(*) as changes, count(*) filter (turns_green) as made_it_pass from file_changes group by role
      ```
    data_tests:
      - autopilot.one_row_per:
          name: autopilot_grain_of_file_changes
          arguments:
            columns: [run_id, source, idx, position, full_path]
    columns:
      - {name: run_id, data_type: varchar, description: "{{ doc('autopilot_run_id') }}"}
      - {name: source, data_type: varchar, description: "{{ doc('autopilot_source') }}"}
      - {name: idx, data_type: bigint, description: "{{ doc('autopilot_idx') }} Never null."}
      - {name: position, data_type: double, description: "As in `file_edits`. Never null."}
      - {name: path, data_type: varchar, description: "As in `file_roles`. Never null."}
      - {name: full_path, data_type: varchar, description: "As in `file_roles`. Never null."}
      - name: action
        data_type: varchar
        description: >
          `write`, `modify`, `capture` (a program's output), `delete` or `touch`. Never null.
      - {name: role, data_type: varchar, description: "As in `file_roles`. Never null."}
      - {name: existed, data_type: boolean, description: "As in `file_roles`. Never null."}
      - {name: is_asked_for, data_type: boolean, description: "As in `file_roles`. Never null."}
      - {name: program, data_type: varchar, description: "As in `shell_commands`. Null for a tool."}
      - {name: command, data_type: varchar, description: "As in `shell_commands`. Null for a tool."}
      - name: copied_from
        data_type: varchar
        description: >
          The full path of the file that was copied or moved here. Null if none was.
      - name: is_by_hand
        data_type: boolean
        description: >
          The agent chose the text. It is no copy, download or deletion, nor the output of a program other than a filter
          such as `sed` or `jq`. Never null.
      - name: is_kept
        data_type: boolean
        description: >
          The run did not put the file back from git or a backup, or delete a file of its own. Never null.
      - name: check_kind
        data_type: varchar
        description: >
          The kind of check that the next columns describe. Null if the run has no check.
      - name: red_idx
        data_type: bigint
        description: >
          The last failing check before it. Null if there is none, or that check had passed since.
      - {name: green_idx, data_type: bigint, description: "The first passing check after it. Null if none."}
      - {name: next_check_idx, data_type: bigint, description: "The first check of any kind after it. Null if none."}
      - name: turns_green
        data_type: boolean
        description: >
          The check failed before it and passed after it, with no other change of the source between. Never null.
      - name: failed_first
        data_type: boolean
        description: >
          The check had failed before the run changed any source, and had not passed since. So the failure is the
          task's, and does not follow from the run's own work. Never null.
      - name: follows_breakage
        data_type: boolean
        description: >
          The check before it could not run at all. Never null.
      - name: unmended_idx
        data_type: bigint
        description: >
          The step at which that check first failed, if no fewer tests have failed since. Null otherwise.
      - name: was_green
        data_type: boolean
        description: >
          The whole check had passed on the source as the run left it, so this change did not help it pass. Never null.
      - name: tests_lost
        data_type: bigint
        description: >
          How many fewer tests ran at `green_idx` than at `red_idx`. Null unless both give a count and choose the same
          tests.
      - name: has_given_tools
        data_type: boolean
        description: >
          At some time the run ran a tool or a checker that its task gave it. Never null.
      - name: changes_source
        data_type: boolean
        description: >
          At some time the run changed source code that it was given. Never null.
