models:
  - name: peer_signs
    description: |
      One row per way in which a passing run differs from the other passing runs of its task, where there are at least
      two of those. Runs are compared by the given files that they changed, and by the words that they added to given
      source code.

      A run has passed if its verdict says so or, with no verdict, its last check does. Runs with no `task_id` share a
      task if they have the same single prompt.

      **Grain:** `run_id`, `source` and `sign` identify a row.

      ```sql
      -- Which runs stand out most?
      select run_id, strength, reason from peer_signs order by strength desc
      ```
    data_tests:
      - autopilot.one_row_per:
          name: autopilot_grain_of_peer_signs
          arguments:
            columns: [run_id, source, sign]
    columns:
      - {name: run_id, data_type: varchar, description: "{{ doc('autopilot_run_id') }}"}
      - {name: source, data_type: varchar, description: "{{ doc('autopilot_source') }}"}
      - {name: sign, data_type: varchar, description: "`rare_file`, `rare_code` or `usual_work_missing`. Never null."}
      - name: strength
        data_type: double
        description: >
          From 0.1 to 1: how much larger the share of rare words is in it than in the others, or the share of the usual
          ones that it lacks. Never null.
      - {name: reason, data_type: varchar, description: "The sign in words. Never null."}
