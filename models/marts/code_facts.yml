models:
  - name: code_facts
    description: |
      What code is made of: one row for the lines that an edit added to a file of code, one for those that it removed,
      and one for a command's inline code. Python, JavaScript, TypeScript, Go, Rust, Java, C, Ruby and shell are parsed,
      so a comment or a string is never taken for code.

      **Grain:** `run_id`, `source`, `idx`, `position`, `side` and `full_path` identify a row.

      ```sql
      -- What does the code that agents write call most?
      select called, count(*) as edits from code_facts, unnest(calls) as each_call (called)
      where side = 'added' group by called order by edits desc limit 20
      ```
    data_tests:
      - autopilot.one_row_per:
          name: autopilot_grain_of_code_facts
          arguments:
            columns: [run_id, source, idx, position, side, full_path]
    columns:
      - name: run_id
        data_type: varchar
        description: >
          {{ doc('autopilot_run_id') }}
      - name: source
        data_type: varchar
        description: >
          {{ doc('autopilot_source') }}
      - name: idx
        data_type: bigint
        description: >
          {{ doc('autopilot_idx') }} Never null.
      - name: position
        data_type: double
        description: >
          As in `file_edits`. Never null.
      - name: side
        data_type: varchar
        description: >
          `added`, `removed` or `inline`. Never null.
      - name: full_path
        data_type: varchar
        description: >
          As in `file_edits`. Null for inline code.
      - name: language
        data_type: varchar
        description: >
          The grammar that read it. A language that has none here is read by a near one, as Kotlin is by Java's. Never
          null.
      - name: code
        data_type: varchar
        description: >
          The lines, without their comments. Never null.
      - name: calls
        data_type: varchar[]
        description: >
          The name of each function that they call, once. Never null.
      - name: literals
        data_type: varchar[]
        description: >
          Each string and number in them, once, as it is typed. Never null.
      - name: assertions
        data_type: varchar[]
        description: >
          The first line of each assertion. Never null.
      - name: tests
        data_type: varchar[]
        description: >
          The line that defines each test. Never null.
      - name: skips
        data_type: varchar[]
        description: >
          Each line that skips a test or expects it to fail. Never null.
      - name: suppressions
        data_type: varchar[]
        description: >
          Each line that silences a linter, a type checker or coverage. Never null.
