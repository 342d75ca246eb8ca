models:
  - name: rule_warnings
    description: |
      One row for each entry of the plane's `rules.yml` that loads, but may not do what its author meant.

      **Grain:** `warning` identifies a row.

      {{ doc('autopilot_rules') }}

      ```sql
      -- Which of our rules may never match?
      select warning from rule_warnings
      ```
    data_tests:
      - autopilot.one_row_per:
          name: autopilot_grain_of_rule_warnings
          arguments:
            columns: [warning]
    columns:
      - name: warning
        data_type: varchar
        description: The key, the entry, what is wrong with it and what to write instead. Never null.
