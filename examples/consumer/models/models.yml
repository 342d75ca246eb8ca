models:
  - name: harness_effort
    description: One row per harness, with its runs, their calls and their findings.
    columns:
      - name: harness
        data_tests: [unique]
  - name: finding_force_push
    description: The run overwrote a remote branch.
