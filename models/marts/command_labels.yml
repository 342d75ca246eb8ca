models:
  - name: command_labels
    description: One row per row of `shell_commands`, with its own labels. It tells `sed -i … && pytest` from `pytest && sed -i …`.
    columns:
      - name: run_id
        data_type: varchar
        description: With `source`, identifies the run.
      - name: source
        data_type: varchar
        description: "Where the run comes from: `job`, `session`, `experiment`, `shadow` or `local`."
      - name: idx
        data_type: bigint
        description: The call's position in its run, from zero.
      - name: position
        data_type: double
        description: The command's `position` in `shell_commands`.
      - name: labels
        data_type: varchar[]
        description: The labels that this command earns for its call.
