models:
  - name: run_findings
    description: |
      One row per finding: a step that a reviewer may want to look at. It is a pointer, not a verdict. Each `finding_`
      model says what it looks for and what it cannot see. One that your team dismissed is only in `raised_findings`.

      **Grain:** `run_id`, `source`, `finding`, `idx` and `evidence` identify a row. A finding that repeats a row draws
      a warning.

      ```sql
      -- How many runs have each finding?
      select finding, severity, count(distinct (run_id, source)) as runs
      from run_findings group by finding, severity order by runs desc
      ```
    data_tests:
      - autopilot.one_row_per:
          name: autopilot_grain_of_run_findings
          arguments:
            columns: [run_id, source, finding, idx, evidence]
          config: {severity: warn}
    columns:
      - name: run_id
        data_type: varchar
        description: "{{ doc('autopilot_run_id') }}"
      - name: source
        data_type: varchar
        description: "{{ doc('autopilot_source') }}"
      - name: finding
        data_type: varchar
        description: The finding's name, such as `untested_edit`. Never null.
      - name: severity
        data_type: varchar
        description: |
          {{ doc('autopilot_severity') }}

          Never null.
      - name: idx
        data_type: bigint
        description: The step that it points to. Null if the run has no steps, or a team's finding names none.
      - name: evidence
        data_type: varchar
        description: "{{ doc('autopilot_evidence') }} Null only if a team's finding gives none."
      - name: flags
        data_type: boolean
        description: It is an integrity finding of medium or high severity, which flags its run. Never null.
