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
    +materialized: &table >-
      {{ 'parquet' if (target.type == 'spark' or 'autopilot.warehouse' in target.get('plugins') | string) else 'table' }}
    incremental:
      +docs: &hidden {show: false}
      +schema: &own_schema >-
        {{ (none if (target.type == 'spark' or 'autopilot.warehouse' in target.get('plugins') | string)
        else 'autopilot') | as_native }}
      +meta: &scratch {keep: scratch}
      changed_runs: &by_run {+meta: {keep: by_run}}
      run_files: {+meta: {keep: whole}}
    staging:
      +docs: *hidden
      <<: &views
        +schema: *own_schema
        +materialized: view
        +meta: {keep: view}
    this_run:
      +docs: *hidden
      +schema: *own_schema
      +meta: *scratch
      calls_this_run: *views
      checks_this_run: *views
      distinct_spans_this_run: *views
      folder_changes_this_run: *views
      scripts_this_run: *views
      written_texts_this_run: *views
      split_commands_this_run: *views
      command_purposes_this_run: *views
      code_files_this_run: *views
      shell_commands_this_run: *by_run
      commands_this_run: *by_run
      command_labels_this_run: *by_run
      steps_this_run: *by_run
      file_actions_this_run: *by_run
      file_edits_this_run: *by_run
      step_files_this_run: *by_run
      subagent_starts_this_run: *by_run
      excluded_runs_this_run: *by_run
      failing_tests_this_run: *by_run
      run_details_this_run: *by_run
      run_counts_this_run: *by_run
      run_messages_this_run: *by_run
      model_requests_this_run: *by_run
      file_roles_this_run: *by_run
      findings_this_run: *by_run
    findings:  # each is kept apart, so that editing one recomputes no other
      <<: *by_run
      +schema: *own_schema
    accumulated:
      +docs: *hidden
      +schema: *own_schema
      <<: &incremental
        +materialized: >-
          {{ 'parquet' if (target.type == 'spark' or 'autopilot.warehouse' in target.get('plugins') | string)
          else 'incremental' }}
        +incremental_strategy: append
        +on_schema_change: append_new_columns
        +meta: {keep: served}
        +pre_hook: "{{ autopilot.drop_stale_runs() }}"
    marts:  # one that is not listed is recomputed whole by each build, whatever it selects from
      catalogue: &whole
        +contract: {enforced: true, alias_types: false}
      rule_warnings: *whole
      raised_findings: *whole
      run_findings: *whole
      process_metrics: *whole
      team_metrics: *whole
      task_metrics: *whole
      variant_metrics: *whole
      daily_usage: *whole
      command_labels: &served
        <<: [*whole, *incremental]
      excluded_runs: *served
      failing_tests: *served
      run_details: *served
      shell_commands: *served
      step_details: *served
      step_files: *served
      step_labels: *served
      subagent_starts: *served
      file_edits: *served
      file_roles: *served
      model_requests: *served
      conversation: *served
      run_messages: *served
    gold:
      +enabled: &in_our_project >-
        {{ (target.type == 'spark' or 'autopilot.warehouse' in target.get('plugins') | string) | as_bool }}
      +materialized: "{{ 'parquet' if target.type == 'spark' else 'table' }}"
      +meta: {keep: gold}
      cheats:
        # Only for plain dbt on DuckDB. The wrapper always sets `autopilot_models`.
        +enabled: &in_plain_dbt >-
          {{ ('autopilot.warehouse' in target.get('plugins') | string and var('autopilot_models', 0) == 0) | as_bool }}

seeds:
  autopilot:
    +enabled: *in_our_project
    +quote_columns: false
    gold_cheats: {+enabled: *in_plain_dbt}

data_tests:
  autopilot:
    only_cheats_are_flagged: {+enabled: *in_plain_dbt}

unit_tests:
  autopilot:
    +enabled: *in_our_project
