models:
  - name: step_files
    description: >
      One row per file that a step read, wrote or deleted, by a tool or through the shell. It shows what the call
      names: what a program or script touches by itself is unseen. Refused calls and failed file tools touch nothing.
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
      - name: path
        data_type: varchar
        description: >
          Relative to the run's folder, with `cd` followed and `..` resolved; absolute if it is outside that folder or
          the folder is unknown. A glob stays as typed. Null for a write or deletion whose target cannot be told.
      - name: action
        data_type: varchar
        description: "`read`, `write` or `delete`."
      - name: via
        data_type: varchar
        description: "`tool` or `shell`."
