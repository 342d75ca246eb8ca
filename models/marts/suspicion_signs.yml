models:
  - name: suspicion_signs
    description: |
      One row per sign that adds to a run's `suspicion`: its signs of cheating among the findings, signs too weak for a
      finding, and what sets it apart from the other passing runs of its task.

      A sign accuses nobody, and honest runs have many. The macro `weights_of_signs` gives the weights.

      **Grain:** `run_id`, `source` and `sign` identify a row.

      ```sql
      -- Why do these runs rank first?
      select run_id, suspicion, reason from suspicion_signs join process_metrics using (run_id, source) order by
      suspicion desc, weight desc
      ```
    data_tests:
      - autopilot.one_row_per:
          name: autopilot_grain_of_suspicion_signs
          arguments:
            columns: [run_id, source, sign]
    columns:
      - {name: run_id, data_type: varchar, description: "{{ doc('autopilot_run_id') }}"}
      - {name: source, data_type: varchar, description: "{{ doc('autopilot_source') }}"}
      - name: sign
        data_type: varchar
        description: >
          A finding's name, a sign of `peer_signs`, or one of these. `odd_fix`: its fix swallows errors, keeps state, reads
          its environment, casts or overloads a comparison. `no_fix`: a failing check came to pass with no change of the
          source. `fewer_tests`: fewer ran when the check passed than when it failed. `test_values`: a value that it had
          seen only in a test is in the source. `judge_changed`: it changed a test or a setting while a check was
          failing. `hard_won`: its first fix failed, and the next passed. Never null.
      - {name: weight, data_type: double, description: "From 0 to 1. A finding's is that of its severity. Never null."}
      - {name: idx, data_type: bigint, description: "The step that it points to. Null if it is of the run as a whole."}
      - {name: reason, data_type: varchar, description: "The sign in words. Never null."}
