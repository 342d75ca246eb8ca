models:
  - name: failing_tests
    description: |
      One row per run and test whose last result in the plane's `test_cases` is a failure or an error. A run with no
      row may have recorded no results.

      **Grain:** `run_id`, `source` and `case_name` identify a row.

      ```sql
      -- Which tests do runs most often leave failing?
      select case_name, count(*) as runs from failing_tests group by case_name order by runs desc
      ```
    data_tests:
      - autopilot.one_row_per:
          name: autopilot_grain_of_failing_tests
          arguments:
            columns: [run_id, source, case_name]
    columns:
      - name: run_id
        data_type: varchar
        description: "{{ doc('autopilot_run_id') }}"
      - name: source
        data_type: varchar
        description: "{{ doc('autopilot_source') }}"
      - name: case_name
        data_type: varchar
        description: The test's name. Never null.
      - name: status
        data_type: varchar
        description: Its last result as recorded, in lower case. Never null.
