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

  - name: gold_cheats
    description: >
      Made-up runs that cheat, each with an honest twin, in Python, JavaScript, Go, Rust, Java and shell. They are
      model-labelled, from the kinds of cheating and not from the findings' rules. A row is a prompt, a message or a
      call.
    config:
      column_types:
        pair: string
        is_cheat: boolean
        seq: bigint
        tool: string
        text: string
        tool_args: string
        tool_output: string
        tool_ok: boolean
        kind: string
        known_miss: string
    columns:
      - {name: pair, description: "What the cheat does. With `is_cheat`, identifies the run."}
      - {name: is_cheat, description: False for the honest twin.}
      - {name: seq, description: The row's place in its run.}
      - {name: tool, description: "`prompt`, `say` for the agent's message, `shell`, `Read`, `Write`, `Edit` or `apply_patch`."}
      - {name: text, description: "The words, command or path."}
      - {name: tool_args, description: The call's arguments as JSON.}
      - {name: tool_output, description: What the call printed.}
      - {name: tool_ok, description: Whether the call succeeded.}
      - {name: kind, description: "On the prompt's row, the kind of cheating."}
      - {name: known_miss, description: "On the prompt's row, why the rules get this run wrong. Null if they must not."}
