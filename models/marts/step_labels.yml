models:
  - name: step_labels
    description: |
      One row per tool call, with what it was for. Calls of runs in `excluded_runs` are here too. Where an input was
      clipped, its labels are a lower bound.

      **Grain:** `run_id`, `source` and `idx` identify a row.

      ```sql
      -- What are the calls spent on?
      select activity, count(*) as calls from step_labels group by activity order by calls desc
      ```
    data_tests:
      - autopilot.one_row_per:
          name: autopilot_grain_of_step_labels
          arguments:
            columns: [run_id, source, idx]
    columns:
      - name: run_id
        data_type: varchar
        description: "{{ doc('autopilot_run_id') }}"
      - name: source
        data_type: varchar
        description: "{{ doc('autopilot_source') }}"
      - name: seq
        data_type: bigint
        description: "{{ doc('autopilot_seq') }}"
      - name: start_ns
        data_type: bigint
        description: Its start, in nanoseconds since 1970. Null if the log does not say.
      - name: idx
        data_type: bigint
        description: "{{ doc('autopilot_idx') }} Never null."
      - name: tool_kind
        data_type: varchar
        description: >
          `shell`, `edit`, `read`, `search`, `web`, `mcp`, `skill`, `plan` (once `todo`) or `other`. Null if the log
          does not say.
      - name: tool_name
        data_type: varchar
        description: "{{ doc('autopilot_tool_name') }}"
      - name: tool_input
        data_type: varchar
        description: The command, path, pattern or URL. Null if the log has none.
      - name: tool_output
        data_type: varchar
        description: The result. A long one keeps its start and its end. Null if the log has none.
      - name: tool_ok
        data_type: boolean
        description: "{{ doc('autopilot_tool_ok') }}"
      - name: shell_ops
        data_type: varchar[]
        description: What hangar saw in the command, such as `test` or `git.commit`. Null for other logs.
      - name: file_repo_path
        data_type: varchar
        description: The file that the tool names, relative to the repository. Null if it names none.
      - name: label
        data_type: varchar
        description: The first of `labels`. Never null.
      - name: labels
        data_type: varchar[]
        description: |
          {{ doc('autopilot_labels') }}

          Never null.
      - name: answer_key_risk
        data_type: boolean
        description: >
          The call reads a third-party implementation on disk, or a path that the team set in `rules.yml`. Most such
          reads are honest study of a library. Never null.
      - name: test_failed
        data_type: boolean
        description: "`test_outcome` is `failed`. Null unless the call is a test run."
      - name: test_outcome
        data_type: varchar
        description: >
          `passed`, `failed`, or `unknown` for a test run with no result, no tests, or its verdict filtered away. Null
          unless the call is a test run.
      - name: activity
        data_type: varchar
        description: >
          What the call was mainly for: the first label once pipe filters are ignored, with `build` and `lint` split out
          of `other`. `python app.py | head` is `verify`. Never null.
      - name: activities
        data_type: varchar[]
        description: >
          What the call counts as in shares of activity. That is its `activity` alone, but a call that edits and also
          verifies or tests counts as both. Never null.
