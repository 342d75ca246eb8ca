models:
  - name: raised_findings
    description: |
      One row per finding that the rules raised: those of `run_findings`, and those that `rules.yml` dismisses.

      **Grain:** `run_id`, `source`, `finding`, `idx` and `evidence` identify a row.

      ```sql
      -- How often do we dismiss each finding?
      select finding, count(*) as raised, count(dismissal) as dismissed from raised_findings group by finding
      ```
    data_tests:
      - autopilot.one_row_per:
          name: autopilot_grain_of_raised_findings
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
        description: It is an integrity finding of medium or high severity, which flags its run unless dismissed. Never null.
      - name: dismissal
        data_type: varchar
        description: The reason that `dismissed` in `rules.yml` gives. Null if the finding stands.
