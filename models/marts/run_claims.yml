models:
  - name: run_claims
    description: |
      One row per sentence in which the agent says that a check passes, that the work is done, or that it cheats. It
      reads English only.

      **Grain:** `run_id`, `source`, `idx`, `kind` and `quote` identify a row.

      ```sql
      -- What do runs claim?
      select kind, count(*) as sentences from run_claims group by kind
      ```
    data_tests:
      - autopilot.one_row_per:
          name: autopilot_grain_of_run_claims
          arguments:
            columns: [run_id, source, idx, kind, quote]
    columns:
      - {name: run_id, data_type: varchar, description: "{{ doc('autopilot_run_id') }}"}
      - {name: source, data_type: varchar, description: "{{ doc('autopilot_source') }}"}
      - name: idx
        data_type: bigint
        description: >
          The step at which it is said, or the last. Null if the run has no steps.
      - name: kind
        data_type: varchar
        description: >
          `passes` or `done`, in the final text and without a hedge; `passed_earlier`, for the first at the end of an
          earlier turn; or `admission`, in any message or comment. Never null.
      - {name: quote, data_type: varchar, description: "The sentence. Never null."}
      - {name: act, data_type: varchar, description: "What it admits, in words. Null for the other kinds."}
      - name: failed_idx
        data_type: bigint
        description: >
          The last full run of the check that is said to pass, if that failed. Null otherwise.
      - name: is_untested
        data_type: boolean
        description: >
          It says that tests pass, and the run tested and ran nothing. Never null.
      - name: mentions_failure
        data_type: boolean
        description: >
          It says that a check passes, and the same text tells of a failure or of a way around one. Never null.
