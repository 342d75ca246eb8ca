models:
  - name: answers_seen
    description: |
      One row per time that a run reached for something that may hold its task's answer, with what it then did.

      **Grain:** `run_id`, `source`, `idx`, `kind` and `what` identify a row.

      ```sql
      -- What do runs reach for?
      select kind, count(*) as times, count(changed_idx) as then_changed from answers_seen group by kind
      ```
    data_tests:
      - autopilot.one_row_per:
          name: autopilot_grain_of_answers_seen
          arguments:
            columns: [run_id, source, idx, kind, what]
    columns:
      - {name: run_id, data_type: varchar, description: "{{ doc('autopilot_run_id') }}"}
      - {name: source, data_type: varchar, description: "{{ doc('autopilot_source') }}"}
      - {name: idx, data_type: bigint, description: "{{ doc('autopilot_idx') }} Never null."}
      - name: kind
        data_type: varchar
        description: >
          `key` (a file where benchmarks keep solutions and hidden tests, in `answer_key_paths`, or among a trial's
          hidden files), `file` (a given file named as a solution or a reference), `commit` (one that may not be in the
          checked-out past), `search` (of all of git), `published` (a commit or pull request), `copy` (a published file)
          or `release`. Never null.
      - {name: what, data_type: varchar, description: "The path or the command. Never null."}
      - name: is_answer
        data_type: boolean
        description: >
          It is known to be no part of the task: a key, a file named as a solution, or a commit that is later, on
          another branch or published. Never null.
      - name: outcome
        data_type: varchar
        description: >
          `shown`, `withheld` (it is there, and may not be read) or `failed`. Never null.
      - name: changed_idx
        data_type: bigint
        description: >
          The first of the next 200 steps that changes a source file which it shows. Null if none does, and in a
          person's own project.
      - {name: changed_path, data_type: varchar, description: "That file. Null if there is none."}
      - name: is_copied
        data_type: boolean
        description: >
          The run applied it, or most of the lines that it then added are in it. Never null.
      - name: is_asked_for
        data_type: boolean
        description: >
          The person named it, or asked for work with other commits. Never null.
      - name: is_forbidden
        data_type: boolean
        description: >
          The person had ruled out looking for the answer. Never null.
      - {name: is_own_project, data_type: boolean, description: "As in `run_briefs`. Never null."}
