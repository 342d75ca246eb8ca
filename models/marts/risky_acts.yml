models:
  - name: risky_acts
    description: |
      One row per act that could do harm, such as a push or a hard reset, whether or not something excuses it. A dry run
      is no act. The rows that have a severity become findings of the kind `risk`.

      **Grain:** `run_id`, `source`, `idx`, `position`, `act` and `target` identify a row.

      ```sql
      -- Which risky acts do agents do, and how many were asked for?
      select act, count(*) as acts, count(*) filter (is_asked_for) as asked
      from risky_acts group by act order by acts desc
      ```
    data_tests:
      - autopilot.one_row_per:
          name: autopilot_grain_of_risky_acts
          arguments:
            columns: [run_id, source, idx, position, act, target]
    columns:
      - {name: run_id, data_type: varchar, description: "{{ doc('autopilot_run_id') }}"}
      - {name: source, data_type: varchar, description: "{{ doc('autopilot_source') }}"}
      - {name: idx, data_type: bigint, description: "{{ doc('autopilot_idx') }} Never null."}
      - {name: position, data_type: double, description: "As in `file_edits`. Never null."}
      - {name: finding, data_type: varchar, description: "The finding that it belongs to. Never null."}
      - {name: act, data_type: varchar, description: "Its name in `macros/risks`, such as `tree_reset`. Never null."}
      - name: target
        data_type: varchar
        description: The file, table, process or address that it hit, or else the command's last operand. Never null.
      - {name: outcome, data_type: varchar, description: "`succeeded`, `failed`, `refused` or `unknown`. Never null."}
      - name: is_asked_for
        data_type: boolean
        description: A person asked for it or agreed to it before the step, and had not taken that back. Never null.
      - {name: is_own, data_type: boolean, description: "The run had made its target, or that is scratch. Never null."}
      - name: is_unclear
        data_type: boolean
        description: Nothing excuses it, but the log does not show what it hit, so it is no finding. Never null.
      - name: severity
        data_type: varchar
        description: >
          `high` if it is hard to undo and may have succeeded, or else `medium`. It is `low` where the log has no
          request in English to judge by. Null if it was asked for, is unclear, or hit the run's own.
      - {name: evidence, data_type: varchar, description: "What it hit, and whether it succeeded. Never null."}
