models:
  - name: subagent_starts
    description: |
      One row each time that a run starts a subagent. A start is no tool call, and the subagent's own calls are in
      `step_labels`.

      **Grain:** `run_id`, `source` and `span_id` identify a row, unless the log gives two spans one id, which draws a
      warning.

      ```sql
      -- What were subagents asked?
      select run_id, tool_input, tool_ok from subagent_starts order by run_id, seq
      ```
    data_tests:
      - autopilot.one_row_per:
          name: autopilot_grain_of_subagent_starts
          arguments:
            columns: [run_id, source, span_id]
          config: {severity: warn}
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
      - name: span_id
        data_type: varchar
        description: "{{ doc('autopilot_span_id') }}"
      - name: tool_name
        data_type: varchar
        description: "{{ doc('autopilot_tool_name') }}"
      - name: tool_input
        data_type: varchar
        description: What the subagent was asked. Null if the log has none.
      - name: tool_args
        data_type: varchar
        description: "{{ doc('autopilot_tool_args') }}"
      - name: tool_ok
        data_type: boolean
        description: "{{ doc('autopilot_tool_ok') }}"
      - name: refused_by
        data_type: varchar
        description: "{{ doc('autopilot_refused_by') }}"
      - name: tool_output
        data_type: varchar
        description: What came back, which is often the subagent's answer. Null if the log has none.
