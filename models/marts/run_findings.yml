models:
  - name: run_findings
    description: >
      One row per finding: a step that a reviewer may want to look at. It is a pointer, not a verdict. Each `finding_`
      model says what it looks for and what it cannot see.
    columns:
      - name: run_id
        data_type: varchar
        description: With `source`, identifies the run.
      - name: source
        data_type: varchar
        description: "Where the run comes from: `job`, `session`, `experiment`, `shadow` or `local`."
      - name: finding
        data_type: varchar
        description: "The finding's name, such as `untested_edit`."
      - name: severity
        data_type: varchar
        description: "`high`, `medium`, `low`, or `info` for one that is mostly honest."
      - name: idx
        data_type: bigint
        description: The step that it points to. Null only if the run has no steps.
      - name: evidence
        data_type: varchar
        description: One line that says what was seen.
