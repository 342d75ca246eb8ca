models:
  - name: run_details
    description: |
      One row per run, excluded runs too: what it was and how it ended.

      **Grain:** `run_id` and `source` identify a row.

      ```sql
      -- Which traces hide something, and what can be done?
      select run_id, incomplete_reason, incomplete_remedy from run_details where incomplete_reason is not null
      ```
    data_tests:
      - autopilot.one_row_per:
          name: autopilot_grain_of_run_details
          arguments:
            columns: [run_id, source]
    columns:
      - name: run_id
        data_type: varchar
        description: "{{ doc('autopilot_run_id') }}"
      - name: source
        data_type: varchar
        description: "{{ doc('autopilot_source') }}"
      - name: session_id
        data_type: varchar
        description: The harness's session. Not unique. Null if the log does not say.
      - name: experiment_id
        data_type: varchar
        description: "{{ doc('autopilot_experiment_id') }} Null if the run is in none."
      - name: task_id
        data_type: varchar
        description: "{{ doc('autopilot_task_id') }} Null if the run names none."
      - name: variant
        data_type: varchar
        description: "{{ doc('autopilot_variant') }} Null if the run is in none."
      - name: trial
        data_type: bigint
        description: "{{ doc('autopilot_trial') }}"
      - name: harness
        data_type: varchar
        description: "{{ doc('autopilot_harness') }}"
      - name: harness_version
        data_type: varchar
        description: Its version. Null if the log does not say.
      - name: model_id
        data_type: varchar
        description: "{{ doc('autopilot_model_id') }}"
      - name: outcome
        data_type: varchar
        description: >
          How the run ended, not whether it passed: `completed`, `failed`, `timeout`, or a harness's own word. Null if
          the log does not say.
      - name: excluded
        data_type: boolean
        description: The harness itself says that the trial should not count. Null if the log does not say.
      - name: reward
        data_type: double
        description: The benchmark's reward. Null if the run was not scored.
      - name: final_text
        data_type: varchar
        description: The agent's last message. Null if it left none.
      - name: cwd
        data_type: varchar
        description: The folder that the run worked in. Null if the log does not say.
      - name: origin
        data_type: varchar
        description: The log that it was read from. Null if the program that wrote the run does not record it.
      - name: log_format
        data_type: varchar
        description: That log's format. Null if the program that wrote the run does not record it.
      - name: started_at
        data_type: timestamptz
        description: The run's start. Null if the log does not say.
      - name: finished_at
        data_type: timestamptz
        description: The run's end. Null if the log does not say.
      - name: damaged_lines
        data_type: bigint
        description: >
          Lines of the log that could not be read. Null if the program that wrote the run does not record it.
      - name: unrecorded_work
        data_type: boolean
        description: >
          The log shows work for which it records no calls. Null if the program that wrote the run does not record it.
      - name: passed
        data_type: boolean
        description: "{{ doc('autopilot_passed') }}"
      - name: charged_tokens
        data_type: bigint
        description: Input tokens less cache reads, plus output tokens; null if unknown.
      - name: exclusion
        data_type: varchar
        description: >
          Why the run counts in no mean and passes no gate: its reason in `excluded_runs`, or `excluded by the harness`.
          Null if it counts.
      - name: gaps
        data_type: varchar[]
        description: >
          The ways in which the trace is known to hide something, sorted; empty if it is complete. They are `unread_log`,
          `cut_off`, `damaged_line`, `missing_subagent`, `unread_record`, `unrecorded_calls`, `code_in_reply`,
          `unknown_tool`, `clipped_command`, `clipped_edit`, `unread_command` and `clipped_reply`. Never null.
      - name: incomplete_reason
        data_type: varchar
        description: Each gap in words, with its first place, the gravest first. Null if the trace is complete.
      - name: incomplete_remedy
        data_type: varchar
        description: What to do about each of them, in whole sentences. Null if the trace is complete.
      - name: repo
        data_type: varchar
        description: >-
          The repository that the run worked on, as `owner/name` if the log gives its address, which `runs` keeps.
          If the log names none, a run with no task and no verdict takes the name of its working folder. Null
          otherwise, and for a home, a temporary folder or a container's folder such as `/app`.
      - name: branch
        data_type: varchar
        description: >-
          The branch that it worked on. Null if the log does not say.
      - name: tags
        data_type: map(varchar, varchar)
        description: >-
          A team's own facts about the run, from `--tag` or a manifest: `tags['team']`. Empty if it has none. Never
          null.
      - name: day
        data_type: date
        description: The day in UTC on which it started, or else on which it finished. Null if the log has neither.
      - name: messages_left_out
        data_type: boolean
        description: Its log had messages, and `--no-messages` kept them out of the plane. Never null.
