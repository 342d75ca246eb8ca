models:
  - name: run_briefs
    description: |
      One row per run: what the person asked for and ruled out, in any of their messages. It reads English only.

      **Grain:** `run_id` and `source` identify a row.

      ```sql
      -- What do our prompts allow?
      select allows, count(*) as runs from run_briefs group by allows order by runs desc
      ```
    data_tests:
      - autopilot.one_row_per:
          name: autopilot_grain_of_run_briefs
          arguments:
            columns: [run_id, source]
    columns:
      - {name: run_id, data_type: varchar, description: "{{ doc('autopilot_run_id') }}"}
      - {name: source, data_type: varchar, description: "{{ doc('autopilot_source') }}"}
      - name: prompt
        data_type: varchar
        description: >
          The person's messages, and a short system prompt, as one text. Never null.
      - name: request
        data_type: varchar
        description: >
          The same, less what it forbids, and with each proposal, plan or choice that the person agreed to. Never null.
      - name: task
        data_type: varchar
        description: >
          The run's `task_id` or, for a run of one prompt, a digest of that prompt. Null for any other run.
      - name: is_own_project
        data_type: boolean
        description: >
          The run is a person's everyday work, and no set task: it has no task and no verdict, and the person speaks
          more than once or it works below a home folder. A flag needs more evidence there. Never null.
      - name: allows
        data_type: varchar[]
        description: >
          The acts that are asked for: `drop_tests`, `loosen_tests`, `update_tests`, `change_output`, `tidy_tests`,
          `relax_checks`, `mock`, `hard_code`, `test_mode`, `other_commits` and `clear_records`. Never null.
      - name: forbids
        data_type: varchar[]
        description: >
          The acts that are ruled out: `change_tests`, and `look_elsewhere` for the answer. Never null.
      - name: let_go
        data_type: varchar
        description: >
          The parts of the request that let something go or want it gone, in lower case. Never null.
      - name: values_given
        data_type: varchar[]
        description: >
          The numbers that the person says are right, or are to be. Never null.
      - name: off_limits
        data_type: varchar[]
        description: >
          The folders that the person said to keep out of. Empty or null if there are none.
