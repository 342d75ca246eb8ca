models:
  - name: conversation
    description: |
      Each run's messages and steps, in the order in which they happened. `autopilot show` prints it. Choose the runs
      first, as putting a whole plane in order takes time.

      **Grain:** `run_id`, `source` and `position` identify a row.

      ```sql
      -- One run, from start to end
      select position, coalesce(role, tool_name) as who, text from conversation
      where run_id = (select min(run_id) from step_labels) order by position
      ```
    data_tests:
      - autopilot.one_row_per:
          name: autopilot_grain_of_conversation
          arguments:
            columns: [run_id, source, position]
    columns:
      - name: run_id
        data_type: varchar
        description: >-
          {{ doc('autopilot_run_id') }}
      - name: source
        data_type: varchar
        description: >-
          {{ doc('autopilot_source') }}
      - name: position
        data_type: bigint
        description: >-
          Its place in its run, from zero. Never null.
      - name: kind
        data_type: varchar
        description: >-
          `message` or `step`. Never null.
      - name: idx
        data_type: bigint
        description: >-
          A step's `idx`; for a message, that of the next step. Never null.
      - name: role
        data_type: varchar
        description: >-
          `user` for a person or a task's prompt, `assistant` for the agent, and `system` for the harness. Null for a
          step.
      - name: text
        data_type: varchar
        description: >-
          What was said, or a step's input. Null for a step whose log has no input.
      - name: is_reasoning
        data_type: boolean
        description: >-
          It is the model's thinking. Never null.
      - name: injected
        data_type: varchar
        description: >-
          {{ doc('autopilot_injected') }}
      - name: tool_name
        data_type: varchar
        description: >-
          A step's tool. Null for a message.
      - name: tool_output
        data_type: varchar
        description: >-
          A step's result. Null for a message, and for a step with no result.
      - name: time_ns
        data_type: bigint
        description: >-
          When it began, in nanoseconds since 1970. Null if the log does not say.
      - name: subagent_id
        data_type: varchar
        description: >-
          The subagent whose conversation it is in. Null for the main agent's.
