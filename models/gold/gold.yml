models:
  - name: gold_inputs
    description: >
      The gold rows, in one shape: the seeds, or the file given to `autopilot labels`. What a row does not say is
      null.
    columns:
      - {name: id, description: Identifies the row.}
      - {name: tool_kind, description: The kind of tool.}
      - {name: tool_input, description: "The command, path, pattern or URL."}
      - {name: shell_ops, description: "What hangar would report, with spaces between."}
      - {name: tool_output, description: What the call printed.}
      - {name: tool_ok, description: Whether the call succeeded.}
      - {name: label, description: The right first label.}
      - {name: labels, description: "The right labels, with spaces between."}
      - {name: activity, description: The right activity.}
      - {name: answer_key_risk, description: The right `answer_key_risk`.}
      - {name: outcome, description: "The right test outcome, or `not failed` where only that is known."}

  - name: gold_scripts
    description: >
      Each gold row as a run of one call.

  - name: gold_facts
    description: >
      `call_facts` for those calls.

  - name: gold_rules
    description: >
      The team's rules under which the gold rows are labelled. There are none, except in `autopilot labels`.

  - name: gold_results
    description: >
      Each gold row beside what the rules say, through the same macros as a real call.
    columns:
      - {name: id, description: Identifies the row.}
      - {name: tool_input, description: "The command, path, pattern or URL."}
      - {name: gold_label, description: The right first label.}
      - {name: label, description: The first label by the rules.}
      - {name: gold_labels, description: The right labels.}
      - {name: labels, description: The labels by the rules.}
      - {name: gold_activity, description: The right activity.}
      - {name: activity, description: The activity by the rules.}
      - {name: gold_answer_key_risk, description: The right `answer_key_risk`.}
      - {name: answer_key_risk, description: The `answer_key_risk` by the rules.}
      - {name: gold_outcome, description: The right test outcome.}
      - {name: outcome, description: The test outcome by the rules.}
      - {name: is_miss, description: The rules differ from the gold row in something.}

  - name: label_accuracy
    description: >
      How often the rules agree with the gold rows. A test in plain `dbt build` fails when a score drops.
    columns:
      - {name: metric, description: "`precision` or `recall` of one label, or an accuracy, such as `first_label_accuracy`."}
      - {name: label, description: "The label, for precision and recall."}
      - {name: hits, description: The rows that the rules got right.}
      - {name: total, description: The rows that count toward this score.}
      - {name: score, description: "`hits` over `total`."}
