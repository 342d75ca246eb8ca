models:
  - name: step_details
    description: |
      One row per tool call, with the facts about it that `step_labels` leaves out.

      **Grain:** `run_id`, `source` and `idx` identify a row.

      ```sql
      -- Which calls were refused, and by what?
      select run_id, idx, refused_by, tool_input
      from step_details join step_labels using (run_id, source, idx) where refused_by is not null
      ```
    data_tests:
      - autopilot.one_row_per:
          name: autopilot_grain_of_step_details
          arguments:
            columns: [run_id, source, idx]
    columns:
      - name: run_id
        data_type: varchar
        description: "{{ doc('autopilot_run_id') }}"
      - name: source
        data_type: varchar
        description: "{{ doc('autopilot_source') }}"
      - name: idx
        data_type: bigint
        description: "{{ doc('autopilot_idx') }} Never null."
      - name: span_id
        data_type: varchar
        description: "{{ doc('autopilot_span_id') }}"
      - name: end_ns
        data_type: bigint
        description: Its end, in nanoseconds since 1970. Null if the log does not say.
      - name: tool_args
        data_type: varchar
        description: "{{ doc('autopilot_tool_args') }}"
      - name: tool_input_clipped
        data_type: boolean
        description: "`tool_input` is only the start of the input. Never null."
      - name: mcp_server
        data_type: varchar
        description: The server of an MCP call. Null for any other call.
      - name: mcp_tool
        data_type: varchar
        description: The tool of an MCP call. Null for any other call.
      - name: exit_code
        data_type: bigint
        description: A command's exit code. Null if the log does not say.
      - name: refused_by
        data_type: varchar
        description: "{{ doc('autopilot_refused_by') }}"
      - name: subagent_id
        data_type: varchar
        description: The subagent that made the call. Null for the main agent.
      - name: is_poll
        data_type: boolean
        description: The call only waits on a background job. Never null.
