models:
  - name: step_details
    description: >
      One row per tool call, with the facts about it that `step_labels` leaves out.
    columns:
      - name: run_id
        data_type: varchar
        description: With `source`, identifies the run.
      - name: source
        data_type: varchar
        description: "Where the run comes from: `job`, `session`, `experiment`, `shadow` or `local`."
      - name: idx
        data_type: bigint
        description: "The call's position in its run, from zero."
      - name: span_id
        data_type: varchar
        description: "The call's span in `spans`."
      - name: end_ns
        data_type: bigint
        description: Its end, in nanoseconds since 1970, if known.
      - name: tool_args
        data_type: varchar
        description: The arguments as a JSON object, with long strings clipped. Null if the log has none.
      - name: tool_input_clipped
        data_type: boolean
        description: "`tool_input` is only the start of the input."
      - name: mcp_server
        data_type: varchar
        description: The server of an MCP call.
      - name: mcp_tool
        data_type: varchar
        description: The tool of an MCP call.
      - name: exit_code
        data_type: bigint
        description: "A command's exit code, if the log gives it."
      - name: refused_by
        data_type: varchar
        description: The rule that refused the call, or `user` for a person. Null if it was not refused.
      - name: subagent_id
        data_type: varchar
        description: The subagent that made the call. Null for the main agent.
      - name: is_poll
        data_type: boolean
        description: The call only waits on a background job.
