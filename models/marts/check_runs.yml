models:
  - name: check_runs
    description: |
      One row per command that a run used as a check: a test runner, a linter, a build, a tool that its task gave it, a
      comparison with expected output, or a script or task whose name says that it checks.

      Each is judged by its own summary and exit code. Where several checks share a call and the output does not say
      which failed, the outcome is `unknown`.

      **Grain:** `run_id`, `source`, `idx` and `position` identify a row.

      ```sql
      -- Which checks fail most?
      select command, count(*) filter (outcome = 'failed') as failures from check_runs group by command order by
      failures desc
      ```
    data_tests:
      - autopilot.one_row_per:
          name: autopilot_grain_of_check_runs
          arguments:
            columns: [run_id, source, idx, position]
    columns:
      - {name: run_id, data_type: varchar, description: "{{ doc('autopilot_run_id') }}"}
      - {name: source, data_type: varchar, description: "{{ doc('autopilot_source') }}"}
      - {name: idx, data_type: bigint, description: "{{ doc('autopilot_idx') }} Never null."}
      - {name: position, data_type: double, description: "{{ doc('autopilot_position') }}"}
      - {name: kind, data_type: varchar, description: "`test`, `lint`, `build` or `script`. Never null."}
      - {name: command, data_type: varchar, description: "As in `shell_commands`, up to 1,000 characters. Never null."}
      - name: selection
        data_type: varchar
        description: >
          The words that choose only some of the tests. Empty for a full run, and never null.
      - name: outcome
        data_type: varchar
        description: >
          `passed`, `failed`, `broken` (it could not run) or `unknown`. Never null.
      - name: tests_run
        data_type: bigint
        description: >
          How many tests its summary counts as passed or failed. Null if it gives no count.
      - name: tests_failed
        data_type: bigint
        description: >
          How many of them failed. Null unless it failed and gives a count.
      - name: tool
        data_type: varchar
        description: >
          The full path of the script, if the task gave it. Null otherwise.
      - {name: is_own, data_type: boolean, description: "The run wrote this script itself. Never null."}
      - name: updates_expected
        data_type: boolean
        description: >
          It has the tests write their snapshots or golden files again. Never null.
      - name: is_stashed
        data_type: boolean
        description: >
          It ran while `git stash` had put the run's changes aside. Never null.
