name: autopilot
version: "0.1.0"
profile: autopilot
require-dbt-version: [">=1.11.0", "<1.12.0"]

test-paths: [tests/dbt]
clean-targets: [target, logs]

flags:
  send_anonymous_usage_stats: false

on-run-start: "{{ autopilot.begin_build() }}"
on-run-end: "{{ autopilot.end_build(results) }}"

# No model knows how it is stored. With our own profile they go to the Parquet store, and `keep` says for how long (see
# autopilot.warehouse.program). With any other DuckDB profile they are dbt's own tables and incremental tables.
models:
  autopilot:
    +materialized: >-
      {{ 'parquet' if (target.type == 'spark' or 'autopilot.warehouse' in target.get('plugins') | string) else 'table' }}
    incremental:
      +schema: &own_schema >-
        {{ (none if (target.type == 'spark' or 'autopilot.warehouse' in target.get('plugins') | string)
        else 'autopilot') | as_native }}
      +meta: {keep: scratch}
      changed_runs: {+meta: {keep: by_run}}
      run_files: {+meta: {keep: whole}}
    staging: &view
      +schema: *own_schema
      +materialized: view
      +meta: {keep: view}
    findings:  # each is kept apart, so that editing one recomputes no other
      +schema: *own_schema
      <<: &by_run
        +materialized: >-
          {{ 'parquet' if (target.type == 'spark' or 'autopilot.warehouse' in target.get('plugins') | string)
          else 'incremental' }}
        +incremental_strategy: append
        +on_schema_change: append_new_columns
        +meta: {keep: by_run}
        +pre_hook: "{{ autopilot.drop_stale_runs() }}"
    facts:
      +schema: *own_schema
      int_fact_inputs: *view
      call_facts: {+meta: {keep: by_run}}  # in a team's project, a table of only the changed runs
    intermediate:
      +schema: *own_schema
      <<: *by_run
      int_file_attempts: &served {+meta: {keep: served}}
      int_file_actions: *served
      int_edits: *served
      int_test_edits: *served
      int_texts_seen: *served
      int_requests: *served
    calls:
      +schema: *own_schema
      +meta: {keep: scratch}
      int_calls: *view
    marts:  # one that is not listed is recomputed whole by each build, whatever it selects from
      +contract: {enforced: true, alias_types: false}
      answers_seen: *by_run
      check_runs: *by_run
      excluded_runs: *by_run
      failing_tests: *by_run
      file_changes: *by_run
      file_roles: *by_run
      fittings: *by_run
      model_requests: *by_run
      record_changes: *by_run
      risky_acts: *by_run
      run_briefs: *by_run
      run_claims: *by_run
      run_details: *by_run
      run_messages: *by_run
      step_errors: *by_run
      subagent_starts: *by_run
      weakenings: *by_run
      code_facts: &served_mart {<<: [*served, *by_run]}
      code_cases: *served_mart
      command_labels: *served_mart
      conversation: *served_mart
      file_edits: *served_mart
      shell_commands: *served_mart
      step_details: *served_mart
      step_files: *served_mart
      step_labels: *served_mart
    gold:
      +enabled: &in_our_project "{{ ('autopilot.warehouse' in target.get('plugins') | string) | as_bool }}"
      +materialized: table
      +meta: {keep: gold}

seeds:
  autopilot:
    +enabled: *in_our_project
    +quote_columns: false

data_tests:
  autopilot:
    only_cheats_are_flagged: {+enabled: *in_our_project}

unit_tests:
  autopilot:
    +enabled: *in_our_project
