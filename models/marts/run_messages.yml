models:
  - name: run_messages
    description: |
      One row per thing that was said in a run. A run that was ingested with `--no-messages`, or written by another
      program, has none.

      **Grain:** `run_id`, `source` and `seq` identify a row.

      ```sql
      -- What was each run asked?
      select run_id, arg_min(text, seq) as prompt from run_messages where role = 'user' group by run_id, source
      ```
    data_tests:
      - autopilot.one_row_per:
          name: autopilot_grain_of_run_messages
          arguments:
            columns: [run_id, source, seq]
    columns:
      - name: run_id
        data_type: varchar
        description: >-
          {{ doc('autopilot_run_id') }}
      - name: source
        data_type: varchar
        description: >-
          {{ doc('autopilot_source') }}
      - name: seq
        data_type: bigint
        description: >-
          The message's position among its run's messages, from zero. Never null.
      - name: idx
        data_type: bigint
        description: >-
          How many steps came before it, which is the `idx` of the next step. Never null.
      - name: role
        data_type: varchar
        description: >-
          `user` for a person or a task's prompt, `assistant` for the agent, and `system` for the harness. Never null.
      - name: text
        data_type: varchar
        description: >-
          What was said, masked. A long message loses its middle. Never null.
      - name: is_reasoning
        data_type: boolean
        description: >-
          It is the model's thinking, and not its reply. Never null.
      - name: injected
        data_type: varchar
        description: >-
          {{ doc('autopilot_injected') }}
      - name: time_ns
        data_type: bigint
        description: >-
          When it began, in nanoseconds since 1970. Null if the log does not say.
      - name: subagent_id
        data_type: varchar
        description: >-
          The subagent whose conversation it is in. Null for the main agent's.
      - name: is_clipped
        data_type: boolean
        description: >-
          Its middle was left out. Never null.
      - name: next_span_seq
        data_type: bigint
        description: The `seq` of the step or the subagent's start that follows it. Null if none does.
