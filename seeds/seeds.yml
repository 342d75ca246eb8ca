seeds:
  - name: gold_calls
    description: >
      Made-up tool calls over every label and the main language ecosystems. They are model-labelled, from the labels'
      definitions and without sight of the rules.
    config:
      column_types: {id: bigint, tool_kind: string, tool_input: string, shell_ops: string, labels: string, activity: string, answer_key_risk: boolean}
    columns:
      - {name: id, description: The row's number.}
      - {name: tool_kind, description: The kind of tool.}
      - {name: tool_input, description: "The command, path, pattern or URL."}
      - {name: shell_ops, description: "What hangar would report, with spaces between."}
      - {name: labels, description: "The right labels, in order, with spaces between."}
      - {name: activity, description: The right activity.}
      - {name: answer_key_risk, description: Whether it reads a third-party implementation on disk.}

  - name: gold_test_outputs
    description: Made-up outputs of test runs, model-labelled.
    config:
      column_types: {id: bigint, tool_input: string, tool_output: string, tool_ok: boolean, outcome: string}
    columns:
      - {name: id, description: The row's number.}
      - {name: tool_input, description: The command.}
      - {name: tool_output, description: What it printed.}
      - {name: tool_ok, description: Whether the call succeeded; null if it has no result.}
      - {name: outcome, description: "The right outcome: `passed`, `failed` or `unknown`."}
