models:
  - name: subagent_starts
    description: >
      One row each time that a run starts a subagent. A start is no tool call, and the subagent's own calls are in
      `step_labels`.
    columns:
      - name: run_id
        data_type: varchar
        description: With `source`, identifies the run.
      - name: source
        data_type: varchar
        description: "Where the run comes from: `job`, `session`, `experiment`, `shadow` or `local`."
      - name: seq
        data_type: bigint
        description: "Its order among the run's calls."
      - name: span_id
        data_type: varchar
        description: Its span in `spans`.
      - name: tool_name
        data_type: varchar
        description: "The harness's name for the tool."
      - name: tool_input
        data_type: varchar
        description: What the subagent was asked.
      - name: tool_args
        data_type: varchar
        description: The arguments as a JSON object, with long strings clipped.
      - name: tool_ok
        data_type: boolean
        description: Whether it succeeded; null if it has no result.
      - name: refused_by
        data_type: varchar
        description: The rule that refused it, or `user` for a person.
