seeds:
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
