models:
  - name: catalogue
    description: |
      One row per finding, label and metric that these models know.

      **Grain:** `kind` and `name` identify a row.

      ```sql
      -- What can be found, and how grave is it?
      select name, severity, description from catalogue where kind = 'finding' order by position
      ```
    data_tests:
      - autopilot.one_row_per:
          name: autopilot_grain_of_catalogue
          arguments:
            columns: [kind, name]
    columns:
      - name: kind
        data_type: varchar
        description: >-
          `finding`, `label`, `metric` for a team's own, or `built_in_metric` for any other metric of `task_metrics`.
          Never null.
      - name: name
        data_type: varchar
        description: Its name, as cases and `compare` spell it. Never null.
      - name: position
        data_type: bigint
        description: Sorts the rows of one kind. Never null.
      - name: severity
        data_type: varchar
        description: A finding's severity. Null for any other kind.
      - name: description
        data_type: varchar
        description: What it means, which for a finding's rate is what the finding does. Null if its YAML does not say.
      - name: is_integrity
        data_type: boolean
        description: >-
          It is a finding that points to cheating, and so can flag a run. Never null.
      - name: reads_words
        data_type: boolean
        description: >-
          It is a finding that rests on what the agent says, which an agent can leave unsaid. Never null.
      - name: better
        data_type: varchar
        description: >-
          Which way a metric is better: `higher` or `lower`. Null if neither is, and for any other kind.
      - name: reads_verdict
        data_type: boolean
        description: >-
          It is a finding or a metric that rests on whether the run passed, so it cannot explain a failure. Never null.
      - name: in_short
        data_type: varchar
        description: >-
          What a run with a sign of cheating does, in a few plain words that can follow "it". Null if its YAML does not
          say.
      - name: finding_kind
        data_type: varchar
        description: >-
          `integrity` for a sign of cheating, `risk` for a risky act, and `process` for any other finding. Null for what
          is no finding.
